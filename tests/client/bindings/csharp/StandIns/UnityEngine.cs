// The parts of UnityEngine that the package uses. They keep what is given to them, and draw nothing.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    // Sends components their messages, as Unity's loop would.
    public static class Engine
    {
        public static readonly List<GameObject> Objects = new List<GameObject>();
        private static readonly List<Action> updates = new List<Action>(), lateUpdates = new List<Action>();

        public static void Frame()
        {
            for (int i = 0; i < updates.Count; ++i) updates[i]();
            for (int i = 0; i < lateUpdates.Count; ++i) lateUpdates[i]();
        }

        public static IEnumerable<T> All<T>() => Objects.SelectMany(it => it.Components).OfType<T>();

        public static Action Message(Component to, string name)
        {
            MethodInfo method = to.GetType().GetMethod(name, BindingFlags.NonPublic | BindingFlags.Instance);
            return method == null ? () => { } : (Action)method.CreateDelegate(typeof(Action), to);
        }

        public static void SetEnabled(Component it, bool enabled)
        {
            Message(it, enabled ? "OnEnable" : "OnDisable")();
            if (!(it is MonoBehaviour)) return;
            updates.RemoveAll(update => update.Target == it);
            lateUpdates.RemoveAll(update => update.Target == it);
            if (!enabled) return;
            updates.Add(Message(it, "Update"));
            lateUpdates.Add(Message(it, "LateUpdate"));
        }
    }

    public class Object
    {
        public string name { get; set; }

        public static GameObject Instantiate(GameObject prefab, Transform parent)
        {
            var copy = new GameObject(prefab.name);
            Animator animator = prefab.GetComponentInChildren<Animator>();
            if (animator != null) copy.AddComponent<Animator>().runtimeAnimatorController = animator.runtimeAnimatorController;
            return copy;
        }

        public static void Destroy(Object it)
        {
            if (!(it is GameObject gone) || !Engine.Objects.Remove(gone)) return;
            gone.SetActive(false);
            foreach (GameObject child in Engine.Objects.Where(other => other.transform.parent == gone.transform).ToList()) Destroy(child);
        }

        public static void DestroyImmediate(Object it) => Destroy(it);
    }

    public sealed class GameObject : Object
    {
        public readonly List<Component> Components = new List<Component>();
        private bool active = true;

        public GameObject(string name = "")
        {
            this.name = name;
            Engine.Objects.Add(this);
        }

        public Transform transform { get; } = new Transform();
        public T GetComponentInChildren<T>() => Components.OfType<T>().FirstOrDefault();

        public T AddComponent<T>() where T : Component, new()
        {
            var it = new T { gameObject = this };
            Components.Add(it);
            if (active) Engine.SetEnabled(it, true);
            return it;
        }

        public void SetActive(bool value)
        {
            if (active != value) Components.ForEach(it => Engine.SetEnabled(it, value));
            active = value;
        }
    }

    public class Component : Object
    {
        public GameObject gameObject { get; set; }
        public Transform transform => gameObject.transform;
        public T GetComponent<T>() => gameObject.GetComponentInChildren<T>();
    }

    public class MonoBehaviour : Component { }
    public sealed class RequireComponent : Attribute { public RequireComponent(Type type) { } }
    public sealed class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }

    public sealed class Transform
    {
        public Transform parent { get; private set; }
        public Vector3 position, localPosition, localScale;
        public Quaternion rotation, localRotation;
        public void SetParent(Transform to, bool worldPositionStays) => parent = to;
    }

    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) { this.x = x; this.y = y; }
        public static Vector2 zero => default(Vector2);
        public static bool operator ==(Vector2 a, Vector2 b) => a.x == b.x && a.y == b.y;
        public static bool operator !=(Vector2 a, Vector2 b) => !(a == b);
        public override bool Equals(object other) => other is Vector2 it && it == this;
        public override int GetHashCode() => x.GetHashCode();
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public static bool operator ==(Vector3 a, Vector3 b) => a.x == b.x && a.y == b.y && a.z == b.z;
        public static bool operator !=(Vector3 a, Vector3 b) => !(a == b);
        public override bool Equals(object other) => other is Vector3 it && it == this;
        public override int GetHashCode() => x.GetHashCode();
    }

    public struct Quaternion
    {
        public Vector3 eulerAngles;
        public static Quaternion identity => default(Quaternion);
        public static Quaternion Euler(float x, float y, float z) => new Quaternion { eulerAngles = new Vector3(x, y, z) };
    }

    public struct Rect
    {
        public float x, y, width, height;
        public Rect(float x, float y, float width, float height) { this.x = x; this.y = y; this.width = width; this.height = height; }
    }

    public static class Mathf
    {
        public const float Rad2Deg = 57.29578f;
        public static float Sin(float angle) => (float)Math.Sin(angle);
        public static float Cos(float angle) => (float)Math.Cos(angle);
        public static int Clamp(int value, int least, int most) => Math.Max(least, Math.Min(value, most));
    }

    public static class Application
    {
        public static string persistentDataPath { get; set; }
        public static bool runInBackground { get; set; }
    }

    public static class Debug
    {
        public static readonly List<string> Complaints = new List<string>();
        public static void Log(string text, Object about) { }
        public static void LogWarning(string text, Object about) => Complaints.Add(text);
        public static void LogError(string text) => Complaints.Add(text);
    }

    public class RuntimeAnimatorController : Object
    {
        // The names of each layer's states.
        public readonly List<List<string>> States = new List<List<string>>();
    }

    public sealed class Animator : Component
    {
        public RuntimeAnimatorController runtimeAnimatorController { get; set; }
        public float speed { get; set; }
        public int layerCount => runtimeAnimatorController.States.Count;
        public readonly int[] Playing = new int[4];

        public static int StringToHash(string ascii)
        {
            uint crc = ~0u;
            for (int i = 0; i < 8 * ascii.Length; ++i) crc = (crc >> 1) ^ (((crc ^ (uint)ascii[i / 8] >> i % 8) & 1) * 0xEDB88320);
            return (int)~crc;
        }

        public bool HasState(int layer, int hash)
        {
            foreach (string state in runtimeAnimatorController.States[layer])
                if (StringToHash(state) == hash) return true;
            return false;
        }

        public void Play(int hash, int layer, float phase) => Playing[layer] = hash;
        public void SetLayerWeight(int layer, float weight) { }
    }

    public sealed class AnimationClip : Object
    {
        public float frameRate { get; set; }
    }
}
