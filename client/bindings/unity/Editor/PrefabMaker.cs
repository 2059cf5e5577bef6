using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditor.Animations;
using UnityEngine;

namespace Statecraft
{
    // Makes a kind's prefab, with a child for each layer, and a controller with a state for each clip on
    // each layer. It never writes over an asset.
    internal sealed class PrefabMaker
    {
        public const string Folder = "Assets/Statecraft";
        private const int LongestSide = 8192;

        private readonly List<byte[]> images;
        private readonly Dictionary<int, Texture2D> textures = new Dictionary<int, Texture2D>();

        public PrefabMaker(List<byte[]> images)
        {
            this.images = images;
            if (!AssetDatabase.IsValidFolder(Folder)) AssetDatabase.CreateFolder("Assets", "Statecraft");
        }

        public GameObject Make(KindInfo kind)
        {
            // First, as importing an image may unload what is not saved yet.
            foreach (ClipFrame frame in kind.Clips.SelectMany(clip => clip.Frames)) Import(frame.Source.Image, kind.Name);
            AnimatorController controller = AnimatorController.CreateAnimatorControllerAtPath(NewPath(kind.Name, ".controller"));
            Sprite[][] sprites = kind.Clips.Select(clip => clip.Frames.Select((frame, i) => Cut(frame, $"{clip.Name} {i}", controller)).ToArray()).ToArray();
            var root = new GameObject(kind.Name);
            try
            {
                root.AddComponent<Animator>().runtimeAnimatorController = controller;
                for (int layer = 0; layer < kind.Layers.Count; ++layer)
                {
                    if (layer > 0) controller.AddLayer(kind.Layers[layer]);
                    var child = new GameObject("Layer " + layer);
                    child.transform.SetParent(root.transform, false);
                    SpriteRenderer renderer = child.AddComponent<SpriteRenderer>();
                    renderer.sortingOrder = layer;
                    if (layer == 0) renderer.sprite = sprites.SelectMany(it => it).FirstOrDefault();
                    for (int clip = 0; clip < kind.Clips.Count; ++clip)
                    {
                        AnimatorState state = controller.layers[layer].stateMachine.AddState(kind.Clips[clip].Name);
                        state.motion = Animate(kind.Clips[clip], sprites[clip], child.name, controller);
                    }
                }
                return PrefabUtility.SaveAsPrefabAsset(root, NewPath(kind.Name, ".prefab"));
            }
            finally
            {
                Object.DestroyImmediate(root);
            }
        }

        // A server chooses the names, so none may lead out of the folder.
        private static string NewPath(string name, string extension) =>
            AssetDatabase.GenerateUniqueAssetPath($"{Folder}/{string.Concat(name.Select(c => char.IsLetterOrDigit(c) ? c : '_'))}{extension}");

        private void Import(int image, string name)
        {
            if (image < 0 || textures.ContainsKey(image)) return;
            string path = NewPath(name, ".png");
            File.WriteAllBytes(path, images[image]);
            AssetDatabase.ImportAsset(path);
            // Every pixel must stay as it is, and where it is.
            var importer = (TextureImporter)AssetImporter.GetAtPath(path);
            importer.textureType = TextureImporterType.Default;
            importer.npotScale = TextureImporterNPOTScale.None;
            importer.textureCompression = TextureImporterCompression.Uncompressed;
            importer.filterMode = FilterMode.Point;
            importer.mipmapEnabled = false;
            importer.alphaIsTransparency = true;
            importer.maxTextureSize = LongestSide;
            importer.SaveAndReimport();
            textures[image] = AssetDatabase.LoadAssetAtPath<Texture2D>(path);
        }

        // With its pivot at the feet, and a unit to a metre.
        private Sprite Cut(ClipFrame frame, string name, Object owner)
        {
            if (frame.Source.Image < 0 || frame.Width <= 0 || frame.Height <= 0) return null;
            var pivot = new Vector2(-frame.Left / frame.Width, -frame.Bottom / frame.Height);
            Sprite sprite = Art.Cut(textures[frame.Source.Image], frame.Source, pivot, frame.Source.Width / frame.Width);
            sprite.name = name;
            AssetDatabase.AddObjectToAsset(sprite, owner);
            return sprite;
        }

        private static AnimationClip Animate(ClipInfo info, Sprite[] sprites, string child, Object owner)
        {
            // Unity holds a sprite's last key for one frame, so that key is a millisecond before the end.
            var clip = new AnimationClip { name = info.Name, frameRate = 1000 };
            var keys = new List<ObjectReferenceKeyframe>();
            uint milliseconds = 0;
            for (int i = 0; i < sprites.Length; milliseconds += info.Frames[i++].Milliseconds)
                keys.Add(new ObjectReferenceKeyframe { time = milliseconds / 1000f, value = sprites[i] });
            if (info.Frames.Last().Milliseconds > 1)
                keys.Add(new ObjectReferenceKeyframe { time = (milliseconds - 1) / 1000f, value = sprites.Last() });
            AnimationUtility.SetObjectReferenceCurve(clip, EditorCurveBinding.PPtrCurve(child, typeof(SpriteRenderer), "m_Sprite"), keys.ToArray());
            AssetDatabase.AddObjectToAsset(clip, owner);
            return clip;
        }
    }
}
