using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Statecraft
{
    // The C API, as statecraft.h declares it. Every type is blittable and there are no callbacks, so
    // IL2CPP needs no help with it.
    internal static class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "statecraft";
#endif
        private const CallingConvention C = CallingConvention.Cdecl;

        [StructLayout(LayoutKind.Sequential)]
        internal struct Options
        {
            public IntPtr Address, Name, Room, Invite, Password, Token, ServerKey, StateFolder, Profile;
            public int MakePrivate, Spectate, ListRooms;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Layer
        {
            public IntPtr State, Clip;
            public int StateHash, ClipHash;
            public uint Since, Frame;
            public float Phase, Speed, Blend, Fade;
            public int FadingClipHash;
            public float FadingPhase;
            public int Mirrored;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Entity
        {
            public IntPtr Kind, Name;
            public uint Id;
            public int Own;
            public float X, Y, Z, Angle, Width, Height;
            public int Facing, Hp, MaxHp, LayerCount;
            public Layer Layer;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Command
        {
            public IntPtr Name;
            public double Least, Most;
            public int Takes, ChoiceCount;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Member
        {
            public IntPtr Name;
            public uint Entity;
            public int Spectator, Away;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct ListedRoom
        {
            public IntPtr Name, State;
            public int Players, Seats, Locked;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Event
        {
            public IntPtr Name, Text;
            public int Type;
            public uint Entity, Step;
            public int Layer;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Sizes
        {
            public int Own, Options, Layer, Entity, Event, Command, Member, ListedRoom;
        }

        internal static IntPtr Connect(ref Options options)
        {
            var sizes = new Sizes
            {
                Own = Marshal.SizeOf<Sizes>(),
                Options = Marshal.SizeOf<Options>(),
                Layer = Marshal.SizeOf<Layer>(),
                Entity = Marshal.SizeOf<Entity>(),
                Event = Marshal.SizeOf<Event>(),
                Command = Marshal.SizeOf<Command>(),
                Member = Marshal.SizeOf<Member>(),
                ListedRoom = Marshal.SizeOf<ListedRoom>(),
            };
            return sc_connect_sized(ref options, ref sizes);
        }

        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr sc_connect_sized(ref Options options, ref Sizes sizes);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr sc_invite(IntPtr client);
        [DllImport(Library, CallingConvention = C)] internal static extern uint sc_scene(IntPtr client);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_reconnecting(IntPtr client);
        [DllImport(Library, CallingConvention = C)] internal static extern void sc_close(IntPtr client);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_poll(IntPtr client);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr sc_message(IntPtr client);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr sc_room(IntPtr client);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_top_down(IntPtr client);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_button(IntPtr client, byte[] name);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr sc_button_name(IntPtr client, int button);
        [DllImport(Library, CallingConvention = C)] internal static extern void sc_set_button(IntPtr client, int button, int down);
        [DllImport(Library, CallingConvention = C)] internal static extern void sc_set_stick(IntPtr client, float x, float y);
        [DllImport(Library, CallingConvention = C)] internal static extern void sc_set_aim(IntPtr client, float x, float y);
        [DllImport(Library, CallingConvention = C)] internal static extern void sc_click(IntPtr client, float x, float y);
        [DllImport(Library, CallingConvention = C)] internal static extern void sc_say(IntPtr client, byte[] text);
        [DllImport(Library, CallingConvention = C)] internal static extern void sc_watch(IntPtr client, int direction);
        [DllImport(Library, CallingConvention = C)] internal static extern uint sc_focus(IntPtr client);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_entities(IntPtr client, [Out] Entity[] entities, int capacity);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_entity_layer(IntPtr client, int index, int layer, out Layer result);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_entity_value(IntPtr client, int index, byte[] name, out double result);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_next_event(IntPtr client, out Event result);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_command_at(IntPtr client, int index, out Command result);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr sc_command_choice(IntPtr client, int index, int choice);
        [DllImport(Library, CallingConvention = C)] internal static extern void sc_send_command(IntPtr client, byte[] name, byte[] argument);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr sc_map(IntPtr client);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_room_layer(IntPtr client, int layer, out Layer result);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_room_value(IntPtr client, byte[] name, out double result);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_member_at(IntPtr client, int index, out Member result);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_listed(IntPtr client, int index, out ListedRoom result);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_saved(IntPtr client, byte[] name, out double result);

        internal static byte[] ToUtf8(string text) => text == null ? null : Encoding.UTF8.GetBytes(text + "\0");

        internal static string FromUtf8(IntPtr text) => Marshal.PtrToStringUTF8(text);
    }
}
