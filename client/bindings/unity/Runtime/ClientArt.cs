using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Statecraft
{
    public enum SpriteForm { Picture, Rectangle, Ellipse }

    /// <summary>A rectangle of one of the game's images, in pixels from its top left corner.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct ImagePart : IEquatable<ImagePart>
    {
        /// <summary>An index into Client.GetImages, or -1 if there is no art.</summary>
        public int Image;
        public int X, Y, Width, Height;

        public bool Equals(ImagePart other) => Image == other.Image && X == other.X && Y == other.Y && Width == other.Width && Height == other.Height;
        public override bool Equals(object other) => other is ImagePart part && Equals(part);
        public override int GetHashCode() => unchecked((Image * 8209 + X) * 8209 + Y);
    }

    /// <summary>A tile, a frame of an entity's clip, a shadow or a health bar.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct DrawnSprite
    {
        public SpriteForm Form;
        /// <summary>Of a picture.</summary>
        public ImagePart Source;
        /// <summary>Its centre and its size, in metres. A negative side flips it.</summary>
        public float X, Y, Width, Height;
        /// <summary>About the centre and after any flip, in radians anticlockwise.</summary>
        public float Angle;
        /// <summary>0xRRGGBBAA.</summary>
        public uint Colour;
    }

    /// <summary>A name or a number over the map.</summary>
    public struct DrawnLabel
    {
        public string Text;
        /// <summary>The middle of its bottom edge.</summary>
        public float X, Y;
        public uint Colour;
        public bool Large;
    }

    /// <summary>The map, and the part of it that the last Draw was for.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Scenery
    {
        public float Width, Height;
        /// <summary>What Unity calls Pixels Per Unit, for the map's tiles.</summary>
        public float PixelsPerMetre;
        public float Left, Bottom, Right, Top;
        public uint Background;
        private readonly int hasTileArt;

        /// <summary>If not, the sprites leave the map out: draw its solids.</summary>
        public bool HasTileArt => hasTileArt != 0;
    }

    public enum SolidType { Wall, OneWay, Ladder, Low }

    /// <summary>A convex shape, or a line, that the server takes as solid.</summary>
    public struct Solid
    {
        public SolidType Type;
        /// <summary>Of each corner.</summary>
        public float[] X, Y;
    }

    // The game's own map and art, which need JoinOptions.FetchArt.
    public sealed partial class Client
    {
        private DrawnSprite[] sprites = new DrawnSprite[0];

        /// <summary>How many the last Draw listed, from the back to the front.</summary>
        public int SpriteCount { get; private set; }

        /// <summary>Points a camera for a screen of so many pixels, and lists what is in its view.</summary>
        public void Draw(int width, int height)
        {
            while (Open && (SpriteCount = Native.sc_draw(handle, width, height, sprites, sprites.Length)) > sprites.Length)
                sprites = new DrawnSprite[2 * SpriteCount];
        }

        public DrawnSprite GetSprite(int index) => index < SpriteCount ? sprites[index] : throw new ArgumentOutOfRangeException(nameof(index));

        /// <summary>Of the last Draw. False past the end.</summary>
        public bool TryGetLabel(int index, out DrawnLabel label)
        {
            label = default(DrawnLabel);
            if (!Open || Native.sc_label_at(handle, index, out Native.Label it) == 0) return false;
            label = new DrawnLabel { Text = text.Decode(it.Text), X = it.X, Y = it.Y, Colour = it.Colour, Large = it.Large != 0 };
            return true;
        }

        public bool TryGetScenery(out Scenery scenery)
        {
            scenery = default(Scenery);
            return Open && Native.sc_get_scenery(handle, out scenery) != 0;
        }

        /// <summary>The scene's PNG files.</summary>
        public List<byte[]> GetImages()
        {
            var all = new List<byte[]>();
            int size;
            for (IntPtr png; Open && (png = Native.sc_image(handle, all.Count, out size)) != IntPtr.Zero;)
            {
                all.Add(new byte[size]);
                Marshal.Copy(png, all[all.Count - 1], 0, size);
            }
            return all;
        }

        public List<Solid> GetSolids()
        {
            var all = new List<Solid>();
            while (Open && Native.sc_solid_at(handle, all.Count, out Native.Solid it) != 0)
                all.Add(new Solid { Type = (SolidType)it.Type, X = First(it.CornerCount, it.X), Y = First(it.CornerCount, it.Y) });
            return all;
        }

        private static float[] First(int count, Native.Eight it)
        {
            float[] all = { it.A, it.B, it.C, it.D, it.E, it.F, it.G, it.H };
            Array.Resize(ref all, count);
            return all;
        }
    }
}
