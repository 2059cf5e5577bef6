using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Statecraft
{
    /// <summary>
    /// A connection to a server. Call Poll once a frame, from one thread, and Dispose to leave. Reading
    /// poses makes no garbage once each name has been seen.
    /// </summary>
    public sealed partial class Client : IDisposable
    {
        private IntPtr handle;
        private Native.Entity[] entities = new Native.Entity[64];
        private readonly List<string> buttons = new List<string>();
        // By each name that SetButton has been given in this scene; -1 if it is no button's.
        private readonly Dictionary<string, int> buttonIndices = new Dictionary<string, int>();
        // The library's names stay at one address for as long as the scene lasts.
        private readonly Dictionary<long, string> names = new Dictionary<long, string>();

        public Client(JoinOptions options)
        {
            var pins = new List<GCHandle>();
            Func<string, IntPtr> pin = text =>
            {
                pins.Add(GCHandle.Alloc(Native.ToUtf8(text ?? ""), GCHandleType.Pinned));
                return pins[pins.Count - 1].AddrOfPinnedObject();
            };
            var native = new Native.Options
            {
                Address = pin(options.Address), Name = pin(options.Name), Room = pin(options.Room),
                Invite = pin(options.Invite), Password = pin(options.Password), Token = pin(options.Token),
                ServerKey = pin(options.ServerKey), StateFolder = pin(options.StateFolder),
                Profile = pin(options.Profile), MakePrivate = options.MakePrivate ? 1 : 0,
                Spectate = options.Spectate ? 1 : 0, ListRooms = options.ListRooms ? 1 : 0,
            };
            handle = Native.Connect(ref native);
            foreach (GCHandle it in pins) it.Free();
        }

        public Status Status { get; private set; }
        /// <summary>Why the connection is over, if it is.</summary>
        public string Message => Native.FromUtf8(Native.sc_message(handle));
        public string Room => Native.FromUtf8(Native.sc_room(handle));
        /// <summary>Of a private room, or empty.</summary>
        public string Invite => Native.FromUtf8(Native.sc_invite(handle));
        /// <summary>Goes up with each change of map, reload and new connection.</summary>
        public uint Scene { get; private set; }
        /// <summary>The server has fallen silent, and the library is trying to get back to it.</summary>
        public bool Reconnecting => Native.sc_reconnecting(handle) != 0;
        public bool TopDown => Native.sc_top_down(handle) != 0;
        /// <summary>The game's buttons, once it is playing.</summary>
        public IReadOnlyList<string> Buttons => buttons;
        /// <summary>The id of the entity to point a camera at, or 0.</summary>
        public uint Focus => Native.sc_focus(handle);
        /// <summary>How many entities are on show. Indices last until the next Poll.</summary>
        public int EntityCount { get; private set; }

        public Status Poll()
        {
            if (handle == IntPtr.Zero) return Status;
            Status = (Status)Native.sc_poll(handle);
            if (Native.sc_scene(handle) != Scene)
            {
                Scene = Native.sc_scene(handle);
                names.Clear();
                buttons.Clear();
                buttonIndices.Clear();
            }
            for (IntPtr name; (name = Native.sc_button_name(handle, buttons.Count)) != IntPtr.Zero;)
                buttons.Add(Name(name));
            while ((EntityCount = Native.sc_entities(handle, entities, entities.Length)) > entities.Length)
                entities = new Native.Entity[2 * EntityCount];
            return Status;
        }

        /// <summary>Each axis from -1 to 1.</summary>
        public void SetStick(float x, float y) => Native.sc_set_stick(handle, x, y);
        /// <summary>A direction; 0, 0 for none.</summary>
        public void SetAim(float x, float y) => Native.sc_set_aim(handle, x, y);
        public void Click(float x, float y) => Native.sc_click(handle, x, y);
        public void Say(string text) => Native.sc_say(handle, Native.ToUtf8(text));
        /// <summary>For a spectator: follow the next player or, if negative, the one before.</summary>
        public void Watch(int direction) => Native.sc_watch(handle, direction);

        /// <summary>Does nothing if the game has no such button.</summary>
        public void SetButton(string name, bool down)
        {
            if (name == null) return;
            if (!buttonIndices.TryGetValue(name, out int index))
                buttonIndices[name] = index = Native.sc_button(handle, Native.ToUtf8(name));
            if (index >= 0) Native.sc_set_button(handle, index, down ? 1 : 0);
        }

        public EntityPose GetEntity(int index)
        {
            ref Native.Entity it = ref At(index);
            return new EntityPose
            {
                Id = it.Id, Kind = Name(it.Kind), Own = it.Own != 0, X = it.X, Y = it.Y, Z = it.Z,
                Angle = it.Angle, Width = it.Width, Height = it.Height, Facing = it.Facing, Hp = it.Hp,
                MaxHp = it.MaxHp, LayerCount = it.LayerCount, Layer = ToPose(it.Layer),
            };
        }

        /// <summary>The name of an entity's player, or empty.</summary>
        public string GetPlayerName(int index) => Native.FromUtf8(At(index).Name);

        public LayerPose GetLayer(int index, int layer)
        {
            if (Native.sc_entity_layer(handle, index, layer, out Native.Layer it) == 0)
                throw new ArgumentOutOfRangeException(nameof(layer));
            return ToPose(it);
        }

        /// <summary>"score", "team" or a shared parameter. A cooldown gives the seconds left.</summary>
        public bool TryGetValue(int index, string name, out double value) =>
            Native.sc_entity_value(handle, index, Native.ToUtf8(name), out value) != 0;

        /// <summary>Takes the next happening whose moment has come on screen.</summary>
        public bool TryGetHappening(out Happening happening)
        {
            happening = default(Happening);
            if (Native.sc_next_event(handle, out Native.Event it) == 0) return false;
            var type = (HappeningType)it.Type;
            bool chat = type >= HappeningType.Chat;
            happening = new Happening
            {
                Type = type, Entity = it.Entity, Step = it.Step, Layer = it.Layer,
                Name = chat ? Native.FromUtf8(it.Name) : Name(it.Name),
                Text = chat ? Native.FromUtf8(it.Text) : "",
            };
            return true;
        }

        public void Dispose()
        {
            Native.sc_close(handle);
            handle = IntPtr.Zero;
            EntityCount = 0;
            Status = Status.Left;
        }

        private ref Native.Entity At(int index)
        {
            if (index < 0 || index >= EntityCount) throw new ArgumentOutOfRangeException(nameof(index));
            return ref entities[index];
        }

        private string Name(IntPtr text)
        {
            if (!names.TryGetValue(text.ToInt64(), out string name))
                names[text.ToInt64()] = name = Native.FromUtf8(text);
            return name;
        }

        private LayerPose ToPose(Native.Layer it) => new LayerPose
        {
            State = Name(it.State), Clip = Name(it.Clip), StateHash = it.StateHash, ClipHash = it.ClipHash,
            Since = it.Since, Frame = (int)it.Frame, Phase = it.Phase, Speed = it.Speed, Blend = it.Blend,
            Fade = it.Fade, FadingClipHash = it.FadingClipHash, FadingPhase = it.FadingPhase,
            Mirrored = it.Mirrored != 0,
        };
    }
}
