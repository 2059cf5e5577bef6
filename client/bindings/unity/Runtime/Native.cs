using System;
using System.Runtime.InteropServices;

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

        // The editor never unloads a plug-in, so a client that was not closed would keep its player's key
        // locked, and the next Play would be somebody else.
        internal sealed class Handle : SafeHandle
        {
            public Handle() : base(IntPtr.Zero, true) { }
            public override bool IsInvalid => handle == IntPtr.Zero;

            protected override bool ReleaseHandle()
            {
                sc_close(handle);
                return true;
            }
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Options
        {
            public IntPtr Address, Name, Room, Invite, Password, Token, ServerKey, StateFolder, Profile;
            public int MakePrivate, Spectate, ListRooms;
            public IntPtr ArtFolder;
            public int NoPrediction;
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
            public int Mirrored, Unused;
            public float TagPhase, FadingTagPhase;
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
            public double Value;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Solid
        {
            public int Type, CornerCount;
            public Eight X, Y;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Eight
        {
            public float A, B, C, D, E, F, G, H;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Label
        {
            public IntPtr Text;
            public float X, Y;
            public uint Colour;
            public int Large;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Kind
        {
            public IntPtr Name;
            public float Width, Height;
            public int LayerCount, ClipCount, IsRoom;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Clip
        {
            public IntPtr Name;
            public int FrameCount;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Key
        {
            public IntPtr Name, Action;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Sizes
        {
            public int Own, Options, Layer, Entity, Event, Command, Member, ListedRoom, Sprite, Scenery, Solid, Label, Kind, Clip, Frame, Key;
        }

        internal static Handle Connect(ref Options options)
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
                Sprite = Marshal.SizeOf<DrawnSprite>(),
                Scenery = Marshal.SizeOf<Scenery>(),
                Solid = Marshal.SizeOf<Solid>(),
                Label = Marshal.SizeOf<Label>(),
                Kind = Marshal.SizeOf<Kind>(),
                Clip = Marshal.SizeOf<Clip>(),
                Frame = Marshal.SizeOf<ClipFrame>(),
                Key = Marshal.SizeOf<Key>(),
            };
            return sc_connect_sized(ref options, ref sizes);
        }

        [DllImport(Library, CallingConvention = C)] internal static extern Handle sc_connect_sized(ref Options options, ref Sizes sizes);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr sc_invite(Handle client);
        [DllImport(Library, CallingConvention = C)] internal static extern uint sc_scene(Handle client);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_reconnecting(Handle client);
        [DllImport(Library, CallingConvention = C)] internal static extern void sc_close(IntPtr client);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_poll(Handle client);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr sc_message(Handle client);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr sc_room(Handle client);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_top_down(Handle client);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_button(Handle client, byte[] name);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr sc_button_name(Handle client, int button);
        [DllImport(Library, CallingConvention = C)] internal static extern void sc_set_button(Handle client, int button, int down);
        [DllImport(Library, CallingConvention = C)] internal static extern void sc_set_stick(Handle client, float x, float y);
        [DllImport(Library, CallingConvention = C)] internal static extern void sc_set_aim(Handle client, float x, float y);
        [DllImport(Library, CallingConvention = C)] internal static extern void sc_click(Handle client, float x, float y);
        [DllImport(Library, CallingConvention = C)] internal static extern void sc_say(Handle client, byte[] text);
        [DllImport(Library, CallingConvention = C)] internal static extern void sc_watch(Handle client, int direction);
        [DllImport(Library, CallingConvention = C)] internal static extern uint sc_focus(Handle client);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_entities(Handle client, [Out] Entity[] entities, int capacity);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_entity_layer(Handle client, int index, int layer, out Layer result);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_entity_value(Handle client, int index, byte[] name, out double result);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr sc_entity_text(Handle client, int index, byte[] name);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr sc_room_text(Handle client, byte[] name);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr sc_saved_text(Handle client, byte[] name);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_next_event(Handle client, out Event result);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_command_at(Handle client, int index, out Command result);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr sc_command_choice(Handle client, int index, int choice);
        [DllImport(Library, CallingConvention = C)] internal static extern void sc_send_command(Handle client, byte[] name, byte[] argument);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr sc_map(Handle client);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_room_layer(Handle client, int layer, out Layer result);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_room_value(Handle client, byte[] name, out double result);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_member_at(Handle client, int index, out Member result);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_listed(Handle client, int index, out ListedRoom result);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_saved(Handle client, byte[] name, out double result);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_kind_at(Handle client, int index, out Kind result);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr sc_layer_name(Handle client, int kind, int layer);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_clip_at(Handle client, int kind, int index, out Clip result);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_frame_at(Handle client, int kind, int clip, int index, out ClipFrame result);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_key_at(Handle client, int index, out Key result);
        [DllImport(Library, CallingConvention = C)] internal static extern void sc_set_key(Handle client, int index, int down);
        [DllImport(Library, CallingConvention = C)] internal static extern void sc_set_pad(Handle client, float x, float y, float aimX, float aimY);
        [DllImport(Library, CallingConvention = C)] internal static extern void sc_set_pointer(Handle client, float x, float y, int pressing);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr sc_image(Handle client, int index, out int size);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_draw(Handle client, int width, int height, [Out] DrawnSprite[] sprites, int capacity);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_label_at(Handle client, int index, out Label result);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_get_scenery(Handle client, out Scenery result);
        [DllImport(Library, CallingConvention = C)] internal static extern int sc_solid_at(Handle client, int index, out Solid result);
    }
}
