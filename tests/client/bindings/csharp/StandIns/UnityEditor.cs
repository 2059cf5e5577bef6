// The parts of UnityEditor that the prefab command uses. Paths are from the working folder.
using System;
using System.Collections.Generic;
using System.IO;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    public sealed class MenuItem : Attribute { public MenuItem(string path) { } }
    public sealed class MenuCommand { public Object context { get; set; } }
    public static class Undo { public static void RecordObject(Object it, string name) { } }

    public static class EditorUtility
    {
        public static bool DisplayCancelableProgressBar(string title, string text, float share) => false;
        public static void ClearProgressBar() { }
    }

    public static class AssetDatabase
    {
        public static readonly List<Object> Added = new List<Object>();
        public static bool IsValidFolder(string path) => Directory.Exists(path);
        public static void CreateFolder(string parent, string name) => Directory.CreateDirectory(Path.Combine(parent, name));
        public static string GenerateUniqueAssetPath(string path) => File.Exists(path) ? GenerateUniqueAssetPath(path.Replace(".", " 1.")) : path;
        public static void ImportAsset(string path) { }
        public static void AddObjectToAsset(Object it, Object owner) => Added.Add(it);
        public static void SaveAssets() { }

        public static T LoadAssetAtPath<T>(string path) where T : Object
        {
            var texture = new Texture2D(1, 1, TextureFormat.RGBA32, false);
            texture.LoadImage(File.ReadAllBytes(path), true);
            return texture as T;
        }
    }

    public static class PrefabUtility
    {
        public static GameObject SaveAsPrefabAsset(GameObject root, string path) => Object.Instantiate(root, null);
        public static void RecordPrefabInstancePropertyModifications(Object it) { }
    }

    public enum TextureImporterType { Default }
    public enum TextureImporterNPOTScale { None }
    public enum TextureImporterCompression { Uncompressed }
    public class AssetImporter { public static AssetImporter GetAtPath(string path) => new TextureImporter(); }

    public sealed class TextureImporter : AssetImporter
    {
        public TextureImporterType textureType { get; set; }
        public TextureImporterNPOTScale npotScale { get; set; }
        public TextureImporterCompression textureCompression { get; set; }
        public FilterMode filterMode { get; set; }
        public bool mipmapEnabled { get; set; }
        public bool alphaIsTransparency { get; set; }
        public int maxTextureSize { get; set; }
        public void SaveAndReimport() { }
    }

    public struct ObjectReferenceKeyframe
    {
        public float time;
        public Object value;
    }

    public struct EditorCurveBinding
    {
        public static EditorCurveBinding PPtrCurve(string path, Type type, string property) => default(EditorCurveBinding);
    }

    public static class AnimationUtility
    {
        public static readonly Dictionary<AnimationClip, ObjectReferenceKeyframe[]> Curves = new Dictionary<AnimationClip, ObjectReferenceKeyframe[]>();
        public static void SetObjectReferenceCurve(AnimationClip clip, EditorCurveBinding binding, ObjectReferenceKeyframe[] keys) => Curves[clip] = keys;
    }
}

namespace UnityEditor.Animations
{
    public sealed class AnimatorState { public AnimationClip motion { get; set; } }

    public sealed class AnimatorControllerLayer
    {
        public List<string> States { get; set; }
        public AnimatorControllerLayer stateMachine => this;

        public AnimatorState AddState(string name)
        {
            States.Add(name);
            return new AnimatorState();
        }
    }

    public sealed class AnimatorController : RuntimeAnimatorController
    {
        public AnimatorControllerLayer[] layers => States.ConvertAll(it => new AnimatorControllerLayer { States = it }).ToArray();
        public void AddLayer(string name) => States.Add(new List<string>());

        public static AnimatorController CreateAnimatorControllerAtPath(string path)
        {
            var controller = new AnimatorController();
            controller.AddLayer("Base Layer");
            return controller;
        }
    }
}
