using System;
using System.Collections.Generic;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Statecraft.Samples
{
    /// <summary>Shows one scene's list of what to draw, with a SpriteRenderer for each item, and points a camera at it.</summary>
    public sealed class SceneDrawer : IDisposable
    {
        private static readonly Vector2 Middle = new Vector2(0.5f, 0.5f);
        // By SolidType.
        private static readonly uint[] SolidColours = { 0x7887AFFF, 0x46D278FF, 0xEBB43CFF, 0xB4BEDCFF };

        private readonly Client client;
        private readonly Camera camera;
        private readonly GameObject root = new GameObject("Scene");
        private readonly List<Texture2D> images = new List<Texture2D>();
        private readonly Dictionary<ImagePart, Sprite> pictures = new Dictionary<ImagePart, Sprite>();
        private readonly List<SpriteRenderer> renderers = new List<SpriteRenderer>();
        // Unity does not collect these.
        private readonly List<Object> made = new List<Object>();
        private readonly Sprite rectangle, ellipse;

        public SceneDrawer(Client client, Camera camera)
        {
            this.client = client;
            this.camera = camera;
            foreach (byte[] png in client.GetImages())
            {
                images.Add(NewTexture(1));
                images[images.Count - 1].LoadImage(png, true);
            }
            rectangle = NewShape(1);
            ellipse = NewShape(32);
            if (client.TryGetScenery(out Scenery scenery) && !scenery.HasTileArt) AddSolids();
            camera.orthographic = true;
            camera.clearFlags = CameraClearFlags.SolidColor;
            camera.backgroundColor = Art.ToColor(scenery.Background);
            camera.transform.rotation = Quaternion.identity;
        }

        public void Draw()
        {
            client.Draw(camera.pixelWidth, camera.pixelHeight);
            if (!client.TryGetScenery(out Scenery view)) return;
            camera.orthographicSize = (view.Top - view.Bottom) / 2;
            camera.transform.position = new Vector3((view.Left + view.Right) / 2, (view.Bottom + view.Top) / 2, -10);
            while (renderers.Count < client.SpriteCount) renderers.Add(NewRenderer(Math.Min(renderers.Count, short.MaxValue)));
            for (int i = 0; i < renderers.Count; ++i)
            {
                renderers[i].enabled = i < client.SpriteCount;
                if (i < client.SpriteCount) Show(renderers[i], client.GetSprite(i));
            }
        }

        public void Dispose()
        {
            Object.Destroy(root);
            foreach (Object it in made) Object.Destroy(it);
        }

        private void Show(SpriteRenderer renderer, DrawnSprite it)
        {
            Sprite sprite = it.Form == SpriteForm.Picture ? PictureOf(it.Source) : it.Form == SpriteForm.Ellipse ? ellipse : rectangle;
            renderer.sprite = sprite;
            renderer.color = Art.ToColor(it.Colour);
            Transform place = renderer.transform;
            place.localPosition = new Vector3(it.X, it.Y, 0);
            place.localRotation = Quaternion.Euler(0, 0, it.Angle * Mathf.Rad2Deg);
            // Each sprite has a pixel to a unit.
            place.localScale = new Vector3(it.Width / sprite.rect.width, it.Height / sprite.rect.height, 1);
        }

        private Sprite PictureOf(ImagePart part) =>
            pictures.TryGetValue(part, out Sprite sprite) ? sprite : pictures[part] = Keep(Art.Cut(images[part.Image], part, Middle, 1));

        // For a map with no art.
        private void AddSolids()
        {
            var corners = new List<Vector3>();
            var colours = new List<Color32>();
            var triangles = new List<int>();
            foreach (Solid solid in client.GetSolids())
            {
                int first = corners.Count;
                for (int i = 0; i < solid.X.Length; ++i) corners.Add(new Vector3(solid.X[i], solid.Y[i], 0));
                // A line is given some thickness.
                for (int i = 1; solid.X.Length == 2 && i >= 0; --i) corners.Add(new Vector3(solid.X[i] + 0.05f, solid.Y[i] - 0.1f, 0));
                for (int i = first + 2; i < corners.Count; ++i) triangles.AddRange(new[] { first, i - 1, i });
                while (colours.Count < corners.Count) colours.Add(Art.ToColor(SolidColours[(int)solid.Type]));
            }
            Mesh mesh = Keep(new Mesh { indexFormat = UnityEngine.Rendering.IndexFormat.UInt32 });
            mesh.SetVertices(corners);
            mesh.SetColors(colours);
            mesh.SetTriangles(triangles, 0);
            GameObject ground = NewChild();
            ground.AddComponent<MeshFilter>().sharedMesh = mesh;
            MeshRenderer renderer = ground.AddComponent<MeshRenderer>();
            renderer.sharedMaterial = Keep(new Material(Shader.Find("Sprites/Default")));
            renderer.sortingOrder = -1;
        }

        // The disc that fills a square of so many pixels, which for one pixel is that square.
        private Sprite NewShape(int side)
        {
            Texture2D texture = NewTexture(side);
            for (int y = 0; y < side; ++y)
            {
                for (int x = 0; x < side; ++x)
                {
                    float dx = (x + 0.5f) / side - 0.5f, dy = (y + 0.5f) / side - 0.5f;
                    texture.SetPixel(x, y, dx * dx + dy * dy <= 0.25f ? Color.white : Color.clear);
                }
            }
            texture.Apply();
            return Keep(Art.Cut(texture, new ImagePart { Width = side, Height = side }, Middle, 1));
        }

        private Texture2D NewTexture(int side) =>
            Keep(new Texture2D(side, side, TextureFormat.RGBA32, false) { filterMode = FilterMode.Point, wrapMode = TextureWrapMode.Clamp });

        private SpriteRenderer NewRenderer(int order)
        {
            SpriteRenderer renderer = NewChild().AddComponent<SpriteRenderer>();
            renderer.sortingOrder = order;
            return renderer;
        }

        private GameObject NewChild()
        {
            var child = new GameObject();
            child.transform.SetParent(root.transform, false);
            return child;
        }

        private T Keep<T>(T it) where T : Object
        {
            made.Add(it);
            return it;
        }
    }
}
