using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Statecraft
{
    [StructLayout(LayoutKind.Sequential)]
    public struct ClipFrame
    {
        public uint Milliseconds;
        public ImagePart Source;
        /// <summary>Where it goes, in metres from the feet.</summary>
        public float Left, Bottom, Width, Height;
    }

    /// <summary>One forward pass of an Aseprite tag.</summary>
    public sealed class ClipInfo
    {
        public string Name;
        public readonly List<ClipFrame> Frames = new List<ClipFrame>();
    }

    public sealed class KindInfo
    {
        public string Name;
        public float Width, Height;
        /// <summary>Its one entity is the room's own machine, which has nothing to draw.</summary>
        public bool IsRoom;
        public readonly List<string> Layers = new List<string>();
        public readonly List<ClipInfo> Clips = new List<ClipInfo>();
    }

    public sealed partial class Client
    {
        /// <summary>What the game is made of. Frames have art only with JoinOptions.FetchArt.</summary>
        public List<KindInfo> GetKinds()
        {
            var all = new List<KindInfo>();
            while (Open && Native.sc_kind_at(handle, all.Count, out Native.Kind it) != 0)
            {
                var kind = new KindInfo { Name = text.Name(it.Name), Width = it.Width, Height = it.Height, IsRoom = it.IsRoom != 0 };
                for (int i = 0; i < it.LayerCount; ++i) kind.Layers.Add(text.Name(Native.sc_layer_name(handle, all.Count, i)));
                for (int i = 0; i < it.ClipCount; ++i)
                {
                    Native.sc_clip_at(handle, all.Count, i, out Native.Clip clip);
                    var info = new ClipInfo { Name = text.Name(clip.Name) };
                    while (Native.sc_frame_at(handle, all.Count, i, info.Frames.Count, out ClipFrame frame) != 0) info.Frames.Add(frame);
                    kind.Clips.Add(info);
                }
                all.Add(kind);
            }
            return all;
        }
    }
}
