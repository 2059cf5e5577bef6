// The few parts of UnityEngine that the component uses, which only note what is done to them.

namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
    }

    public struct Quaternion
    {
        public Vector3 eulerAngles;
        public static Quaternion Euler(float x, float y, float z) => new Quaternion { eulerAngles = new Vector3(x, y, z) };
    }

    public static class Mathf
    {
        public const float Rad2Deg = 57.29578f;
        public static float Sin(float angle) => (float)System.Math.Sin(angle);
        public static float Cos(float angle) => (float)System.Math.Cos(angle);
    }

    public static class Application
    {
        public static string persistentDataPath { get; set; }
    }

    public class Transform
    {
        public Vector3 localPosition { get; set; }
        public Quaternion localRotation { get; set; }
    }

    public class Animator
    {
        public float speed { get; set; }
        public int layerCount => 1;
        public int Playing { get; private set; }
        public void Play(int hash, int layer, float phase) => Playing = hash;
        public void SetLayerWeight(int layer, float weight) { }
    }

    public class GameObject
    {
        private readonly Animator animator = new Animator();
        public Transform transform { get; } = new Transform();
        public T GetComponentInChildren<T>() where T : class => animator as T;
    }

    public class MonoBehaviour
    {
        public Transform transform { get; } = new Transform();
        protected static GameObject Instantiate(GameObject prefab, Transform parent) => new GameObject();
        protected static void Destroy(GameObject instance) { }
    }
}
