// UnityEngine's textures, sprites, cameras and immediate GUI, as far as the package uses them.
using System;
using System.Collections.Generic;

namespace UnityEngine.Rendering
{
    public enum IndexFormat { UInt16, UInt32 }
}

namespace UnityEngine
{
    public enum FilterMode { Point, Bilinear }
    public enum TextureFormat { RGBA32 }
    public enum TextureWrapMode { Repeat, Clamp }
    public enum SpriteMeshType { FullRect }
    public enum CameraClearFlags { Skybox, SolidColor }
    public enum TextAnchor { LowerLeft, LowerCenter }

    public struct Color32
    {
        public byte r, g, b, a;
        public Color32(byte r, byte g, byte b, byte a) { this.r = r; this.g = g; this.b = b; this.a = a; }
    }

    public struct Color
    {
        public float a;
        public static Color white => new Color { a = 1 };
        public static Color clear => default(Color);
        public static implicit operator Color(Color32 it) => new Color { a = it.a / 255f };
    }

    public sealed class Texture2D : Object
    {
        public Texture2D(int width, int height, TextureFormat format, bool mipChain) { this.width = width; this.height = height; }
        public int width { get; private set; }
        public int height { get; private set; }
        public FilterMode filterMode { get; set; }
        public TextureWrapMode wrapMode { get; set; }
        public void SetPixel(int x, int y, Color colour) { }
        public void Apply() { }

        public bool LoadImage(byte[] png, bool markNonReadable)
        {
            width = png[18] << 8 | png[19];
            height = png[22] << 8 | png[23];
            return true;
        }
    }

    public sealed class Sprite : Object
    {
        public Rect rect { get; private set; }
        public Vector2 Pivot;
        public float pixelsPerUnit { get; private set; }

        public static Sprite Create(Texture2D texture, Rect rect, Vector2 pivot, float pixelsPerUnit, uint extrude, SpriteMeshType type)
        {
            if (rect.x < 0 || rect.y < 0 || rect.x + rect.width > texture.width || rect.y + rect.height > texture.height)
                throw new ArgumentException("the rectangle is outside the texture");
            return new Sprite { rect = rect, Pivot = pivot, pixelsPerUnit = pixelsPerUnit };
        }
    }

    public sealed class Shader { public static Shader Find(string name) => new Shader(); }
    public sealed class Material : Object { public Material(Shader shader) { } }

    public sealed class Mesh : Object
    {
        public Rendering.IndexFormat indexFormat { get; set; }
        public int Triangles { get; private set; }
        public void SetVertices(List<Vector3> corners) { }
        public void SetColors(List<Color32> colours) { }
        public void SetTriangles(List<int> indices, int submesh) => Triangles = indices.Count / 3;
    }

    public class Renderer : Component
    {
        public bool enabled { get; set; } = true;
        public int sortingOrder { get; set; }
        public Material sharedMaterial { get; set; }
    }

    public sealed class MeshFilter : Component { public Mesh sharedMesh { get; set; } }
    public sealed class MeshRenderer : Renderer { }

    public sealed class SpriteRenderer : Renderer
    {
        public Sprite sprite { get; set; }
        public Color color { get; set; }
    }

    public sealed class Camera : Component
    {
        public int pixelWidth => Screen.width;
        public int pixelHeight => Screen.height;
        public bool orthographic { get; set; }
        public float orthographicSize { get; set; }
        public CameraClearFlags clearFlags { get; set; }
        public Color backgroundColor { get; set; }
        public Vector3 WorldToScreenPoint(Vector3 at) => at;
    }

    public static class Screen
    {
        public static int width => 1280;
        public static int height => 720;
    }

    public sealed class GUIStyle
    {
        public GUIStyle(GUIStyle other) { }
        public bool richText { get; set; }
        public TextAnchor alignment { get; set; }
    }

    public sealed class GUISkin { public GUIStyle label => null; }

    public static class GUI
    {
        public static readonly List<string> Labels = new List<string>();
        public static GUISkin skin { get; } = new GUISkin();
        public static Color color { get; set; }
        public static void Label(Rect place, string text, GUIStyle style) => Labels.Add(text);
        public static bool Button(Rect place, string text) => false;
    }
}
