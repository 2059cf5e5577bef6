using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Statecraft
{
    /// <summary>
    /// A connection to a server. Call Poll once a frame, from one thread, and Dispose to leave. Only the
    /// calls that give lists or arrays make garbage, and text the first time that it is seen. Once it has
    /// ended, or if the native library is missing, its calls do nothing.
    /// </summary>
    public sealed partial class Client : IDisposable
    {
        // Null once it is disposed, or if there is no library.
        private Native.Handle handle;
        private string farewell = "";
        private readonly Utf8 text = new Utf8();
        private Native.Entity[] entities = new Native.Entity[64];
        private readonly List<string> buttons = new List<string>();
        private readonly List<KeyBinding> keys = new List<KeyBinding>();
        // By each name that SetButton has been given in this scene; -1 if it is no button's.
        private readonly Dictionary<string, int> buttonIndices = new Dictionary<string, int>();

        public Client(JoinOptions options)
        {
            var pins = new List<GCHandle>();
            Func<string, IntPtr> pin = value =>
            {
                pins.Add(GCHandle.Alloc(Utf8.EncodeOnce(value ?? ""), GCHandleType.Pinned));
                return pins[pins.Count - 1].AddrOfPinnedObject();
            };
            var native = new Native.Options
            {
                Address = pin(options.Address), Name = pin(options.Name), Room = pin(options.Room),
                Invite = pin(options.Invite), Password = pin(options.Password), Token = pin(options.Token),
                ServerKey = pin(options.ServerKey), StateFolder = pin(options.StateFolder),
                Profile = pin(options.Profile), MakePrivate = options.MakePrivate ? 1 : 0,
                Spectate = options.Spectate ? 1 : 0, ListRooms = options.ListRooms ? 1 : 0,
                ArtFolder = options.FetchArt ? pin(options.ArtFolder) : IntPtr.Zero,
                NoPrediction = options.NoPrediction ? 1 : 0,
            };
            try
            {
                handle = Native.Connect(ref native);
            }
            catch (Exception error) when (error is DllNotFoundException || error is EntryPointNotFoundException || error is BadImageFormatException)
            {
                farewell = "the native library 'statecraft' is missing, too old, or for another platform: " + error.Message;
            }
            finally
            {
                foreach (GCHandle it in pins) it.Free();
            }
        }

        /// <summary>As of the last Poll.</summary>
        public Status Status { get; private set; }
        /// <summary>Why the connection is over, if it is.</summary>
        public string Message => Open ? text.Decode(Native.sc_message(handle)) : farewell;
        public string Room => Open ? text.Decode(Native.sc_room(handle)) : "";
        /// <summary>Of a private room, or empty.</summary>
        public string Invite => Open ? text.Decode(Native.sc_invite(handle)) : "";
        /// <summary>Goes up with each change of map, reload and new connection.</summary>
        public uint Scene { get; private set; }
        /// <summary>The server has fallen silent, and the library is trying to get back to it.</summary>
        public bool Reconnecting => Open && Native.sc_reconnecting(handle) != 0;
        public bool TopDown => Open && Native.sc_top_down(handle) != 0;
        /// <summary>The game's buttons, once it is playing.</summary>
        public IReadOnlyList<string> Buttons => buttons;
        /// <summary>The keys that Statecraft's own window would play this scene by.</summary>
        public IReadOnlyList<KeyBinding> Keys => keys;
        /// <summary>The id of the entity to point a camera at, or 0.</summary>
        public uint Focus => Open ? Native.sc_focus(handle) : 0;
        /// <summary>How many entities are on show. Indices last until the next Poll.</summary>
        public int EntityCount { get; private set; }

        private bool Open => handle != null;

        public Status Poll()
        {
            if (!Open) return Status = Status == Status.Connecting ? Status.Failed : Status;
            Status = (Status)Native.sc_poll(handle);
            if (Native.sc_scene(handle) != Scene) BeginScene();
            while ((EntityCount = Native.sc_entities(handle, entities, entities.Length)) > entities.Length)
                entities = new Native.Entity[2 * EntityCount];
            return Status;
        }

        /// <summary>Each axis from -1 to 1.</summary>
        public void SetStick(float x, float y) { if (Open) Native.sc_set_stick(handle, x, y); }
        /// <summary>A direction; 0, 0 for none.</summary>
        public void SetAim(float x, float y) { if (Open) Native.sc_set_aim(handle, x, y); }
        public void Click(float x, float y) { if (Open) Native.sc_click(handle, x, y); }
        public void Say(string line) { if (Open) Native.sc_say(handle, Utf8.EncodeOnce(line)); }
        /// <summary>For a spectator: follow the next player or, if negative, the one before.</summary>
        public void Watch(int direction) { if (Open) Native.sc_watch(handle, direction); }

        /// <summary>Does nothing if the game has no such button.</summary>
        public void SetButton(string name, bool down)
        {
            if (name == null || !Open) return;
            if (!buttonIndices.TryGetValue(name, out int index))
                buttonIndices[name] = index = Native.sc_button(handle, text.Encode(name));
            if (index >= 0) Native.sc_set_button(handle, index, down ? 1 : 0);
        }

        /// <summary>In place of SetStick and SetButton: whether one of Keys is down.</summary>
        public void SetKey(int index, bool down) { if (Open) Native.sc_set_key(handle, index, down ? 1 : 0); }
        /// <summary>A gamepad's two sticks, to go with Keys.</summary>
        public void SetPad(float x, float y, float aimX, float aimY) { if (Open) Native.sc_set_pad(handle, x, y, aimX, aimY); }
        /// <summary>The mouse, in the pixels of the last Draw from the top left, to aim and click if the game does.</summary>
        public void SetPointer(float x, float y, bool pressing) { if (Open) Native.sc_set_pointer(handle, x, y, pressing ? 1 : 0); }

        public EntityPose GetEntity(int index)
        {
            ref Native.Entity it = ref At(index);
            return new EntityPose
            {
                Id = it.Id, Kind = text.Name(it.Kind), Own = it.Own != 0, X = it.X, Y = it.Y, Z = it.Z,
                Angle = it.Angle, Width = it.Width, Height = it.Height, Facing = it.Facing, Hp = it.Hp,
                MaxHp = it.MaxHp, LayerCount = it.LayerCount, Layer = ToPose(it.Layer),
            };
        }

        /// <summary>The name of an entity's player, or empty.</summary>
        public string GetPlayerName(int index) => text.Decode(At(index).Name);

        public LayerPose GetLayer(int index, int layer)
        {
            if (!Open || Native.sc_entity_layer(handle, index, layer, out Native.Layer it) == 0)
                throw new ArgumentOutOfRangeException(nameof(layer));
            return ToPose(it);
        }

        /// <summary>"score", "team" or a shared parameter. A cooldown gives the seconds left.</summary>
        public bool TryGetValue(int index, string name, out double value)
        {
            value = 0;
            return Open && Native.sc_entity_value(handle, index, text.Encode(name), out value) != 0;
        }

        /// <summary>A shared parameter: text as it is, or a table as JSON. Null until it has come. It makes garbage.</summary>
        public string GetText(int index, string name) =>
            Open ? Marshal.PtrToStringUTF8(Native.sc_entity_text(handle, index, text.Encode(name))) : null;

        /// <summary>Takes the next happening whose moment has come on screen.</summary>
        public bool TryGetHappening(out Happening happening)
        {
            happening = default(Happening);
            if (!Open || Native.sc_next_event(handle, out Native.Event it) == 0) return false;
            var type = (HappeningType)it.Type;
            bool chat = type >= HappeningType.Chat;
            happening = new Happening
            {
                Type = type, Entity = it.Entity, Step = it.Step, Layer = it.Layer, Value = it.Value,
                Name = chat ? text.Decode(it.Name) : text.Name(it.Name),
                Text = chat ? Marshal.PtrToStringUTF8(it.Text) : "",
            };
            return true;
        }

        public void Dispose()
        {
            handle?.Dispose();
            handle = null;
            EntityCount = SpriteCount = 0;
            Status = Status.Left;
        }

        private void BeginScene()
        {
            Scene = Native.sc_scene(handle);
            SpriteCount = 0;
            text.ForgetNames();
            buttons.Clear();
            buttonIndices.Clear();
            keys.Clear();
            for (IntPtr name; (name = Native.sc_button_name(handle, buttons.Count)) != IntPtr.Zero;)
                buttons.Add(text.Name(name));
            while (Native.sc_key_at(handle, keys.Count, out Native.Key it) != 0)
                keys.Add(new KeyBinding { Name = text.Decode(it.Name), Action = text.Decode(it.Action) });
        }

        private ref Native.Entity At(int index)
        {
            if (index < 0 || index >= EntityCount) throw new ArgumentOutOfRangeException(nameof(index));
            return ref entities[index];
        }

        private LayerPose ToPose(Native.Layer it) => new LayerPose
        {
            State = text.Name(it.State), Clip = text.Name(it.Clip), StateHash = it.StateHash, ClipHash = it.ClipHash,
            Since = it.Since, Frame = (int)it.Frame, Phase = it.Phase, TagPhase = it.TagPhase, Speed = it.Speed,
            Blend = it.Blend, Fade = it.Fade, FadingClipHash = it.FadingClipHash, FadingPhase = it.FadingPhase,
            FadingTagPhase = it.FadingTagPhase, Mirrored = it.Mirrored != 0,
        };
    }
}
