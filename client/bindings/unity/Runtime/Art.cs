using UnityEngine;

namespace Statecraft
{
    /// <summary>Turns a game's own art into Unity's.</summary>
    public static class Art
    {
        public static Color32 ToColor(uint rgba) => new Color32((byte)(rgba >> 24), (byte)(rgba >> 16), (byte)(rgba >> 8), (byte)rgba);

        /// <summary>`pivot` is a share of the part's size, from its bottom left corner.</summary>
        public static Sprite Cut(Texture2D image, ImagePart part, Vector2 pivot, float pixelsPerUnit)
        {
            // Unity counts rows from the bottom, and throws for a rectangle that leaves the image.
            int left = Mathf.Clamp(part.X, 0, image.width - 1);
            int top = Mathf.Clamp(part.Y, 0, image.height - 1);
            int width = Mathf.Clamp(part.Width, 1, image.width - left);
            int height = Mathf.Clamp(part.Height, 1, image.height - top);
            return Sprite.Create(image, new Rect(left, image.height - top - height, width, height), pivot, pixelsPerUnit, 0, SpriteMeshType.FullRect);
        }
    }
}
