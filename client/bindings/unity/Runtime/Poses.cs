namespace Statecraft
{
    public enum Status
    {
        Connecting, Playing, Left, Unreachable, WrongVersion, WrongKey, Full, Refused, ServerStopped,
        TimedOut, Kicked, BadServer, Failed,
    }

    /// <summary>What one of an entity's state machines shows.</summary>
    public struct LayerPose
    {
        public string State;
        /// <summary>The heaviest clip; empty if the state plays none.</summary>
        public string Clip;
        /// <summary>Animator.StringToHash of each name; 0 for no clip.</summary>
        public int StateHash, ClipHash;
        /// <summary>The step at which the state was entered. It changes on a restart.</summary>
        public uint Since;
        public int Frame;
        /// <summary>How far through the clip it is, from 0 to 1.</summary>
        public float Phase;
        /// <summary>The same moment within one forward pass of its Aseprite tag, which is how Unity imports one.</summary>
        public float TagPhase;
        public float Speed;
        /// <summary>The value of the state's blend tree.</summary>
        public float Blend;
        /// <summary>How far the cross-fade into the state has come, from 0 to 1.</summary>
        public float Fade;
        public int FadingClipHash;
        public float FadingPhase, FadingTagPhase;
        public bool Mirrored;
    }

    /// <summary>An entity as it should be drawn now. Lengths are in metres, y up.</summary>
    public struct EntityPose
    {
        public uint Id;
        public string Kind;
        /// <summary>Whether it is this client's character.</summary>
        public bool Own;
        /// <summary>Its feet, and its height above the ground in a top-down game.</summary>
        public float X, Y, Z;
        /// <summary>Of a crate or a ball, about its centre, in radians anticlockwise.</summary>
        public float Angle;
        public float Width, Height;
        /// <summary>From 0 to 7, anticlockwise from right.</summary>
        public int Facing;
        public int Hp, MaxHp, LayerCount;
        /// <summary>The first layer.</summary>
        public LayerPose Layer;
    }

    public struct KeyBinding
    {
        /// <summary>SDL's name in lower case, such as "left shift", "mouse left" or "pad a".</summary>
        public string Name;
        /// <summary>A button, or "left", "right", "down" or "up".</summary>
        public string Action;
    }

    public enum HappeningType { Appeared, Entered, Event, Removed, OutOfView, Chat, Announcement, Answer, Message }

    public struct Happening
    {
        public HappeningType Type;
        public uint Entity, Step;
        public int Layer;
        /// <summary>The state that was entered, the event, the chat's speaker, or else the kind.</summary>
        public string Name;
        /// <summary>A line of chat, a refusal, or a message's value: text as it is, and a table as JSON.</summary>
        public string Text;
        /// <summary>The number that an event carries.</summary>
        public double Value;
    }
}
