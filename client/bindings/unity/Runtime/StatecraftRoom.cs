using System;
using System.Collections.Generic;
using UnityEngine;

namespace Statecraft
{
    /// <summary>
    /// Joins a server, keeps an instance of a prefab for each entity, and poses its Animator. The
    /// controller needs a state named after each clip, on the same layer, and no transitions: "Make Prefabs
    /// From Server", in this component's menu, makes them.
    /// </summary>
    public sealed class StatecraftRoom : MonoBehaviour
    {
        [Serializable]
        public struct KindPrefab
        {
            public string kind;
            public GameObject prefab;

            /// <summary>Whether it is for this kind, however that was typed.</summary>
            public bool Names(string name) => string.Equals(kind?.Trim(), name, StringComparison.OrdinalIgnoreCase);
        }

        public JoinOptions options = new JoinOptions();
        public KindPrefab[] prefabs = new KindPrefab[0];

        /// <summary>Send input through this. It is null while the component is disabled.</summary>
        public Client Client { get; private set; }
        public event Action<Happening> Happened;
        /// <summary>Raised once, with the reason in words.</summary>
        public event Action<Status, string> Ended;

        private sealed class Puppet
        {
            public GameObject Object;
            public Animator Animator;
            public bool Seen;
        }

        private readonly Dictionary<uint, Puppet> puppets = new Dictionary<uint, Puppet>();
        private readonly HashSet<string> kindsWithoutPrefab = new HashSet<string>();
        private readonly HashSet<(string, int, int)> clipsWithoutState = new HashSet<(string, int, int)>();
        private uint scene;
        private readonly List<uint> gone = new List<uint>();

        /// <summary>The instance that stands for an entity, or null.</summary>
        public GameObject Find(uint id) => puppets.TryGetValue(id, out Puppet it) ? it.Object : null;

        private void OnEnable()
        {
            // Or switching to another window would stop Update, and the player would be dropped.
            Application.runInBackground = true;
            if (string.IsNullOrEmpty(options.StateFolder)) options.StateFolder = Application.persistentDataPath;
            Client = new Client(options);
            scene = 0;
        }

        private void OnDisable()
        {
            Client.Dispose();
            Client = null;
            RemoveUnseen();
        }

        private void Update()
        {
            if (Client.Status > Status.Playing) return;
            if (Client.Poll() > Status.Playing)
            {
                RemoveUnseen();
                if (Ended == null) Debug.LogWarning("Statecraft: " + Client.Message, this);
                Ended?.Invoke(Client.Status, Client.Message);
                return;
            }
            // In a new scene, an id may stand for something else.
            if (scene != Client.Scene) RemoveUnseen();
            scene = Client.Scene;
            for (int i = 0; i < Client.EntityCount; ++i) Pose(i);
            try
            {
                while (Client != null && Client.TryGetHappening(out Happening it)) Happened?.Invoke(it);
            }
            finally
            {
                // Only now, so that Find still works for an entity's last happenings.
                RemoveUnseen();
            }
        }

        private void Pose(int index)
        {
            EntityPose pose = Client.GetEntity(index);
            if (!puppets.TryGetValue(pose.Id, out Puppet puppet)) puppets[pose.Id] = puppet = Make(pose.Kind);
            puppet.Seen = true;
            if (puppet.Object == null) return;

            // A prefab's origin is at its feet, and a loose body turns about its centre.
            float lift = Client.TopDown ? 0 : pose.Height / 2;
            Transform place = puppet.Object.transform;
            place.localPosition = new Vector3(pose.X + lift * Mathf.Sin(pose.Angle),
                                              pose.Y + pose.Z + lift * (1 - Mathf.Cos(pose.Angle)), 0);
            // Unity turns about z first, so the half turn that mirrors a body would reverse its spin.
            float degrees = pose.Angle * Mathf.Rad2Deg;
            place.localRotation = pose.Layer.Mirrored ? Quaternion.Euler(0, 180, -degrees) : Quaternion.Euler(0, 0, degrees);
            if (puppet.Animator == null) return;
            for (int layer = 0; layer < Math.Min(pose.LayerCount, puppet.Animator.layerCount); ++layer)
            {
                LayerPose shown = layer == 0 ? pose.Layer : Client.GetLayer(index, layer);
                if (layer > 0) puppet.Animator.SetLayerWeight(layer, shown.ClipHash == 0 ? 0 : 1);
                if (shown.ClipHash != 0) Play(puppet.Animator, pose.Kind, layer, shown);
}
        }

        private void Play(Animator animator, string kind, int layer, LayerPose shown)
        {
            // Just short of 1, where a looping state would wrap.
            if (animator.HasState(layer, shown.ClipHash)) animator.Play(shown.ClipHash, layer, Math.Min(shown.TagPhase, 0.999f));
            else if (clipsWithoutState.Add((kind, layer, shown.ClipHash)))
                Debug.LogWarning($"Statecraft: the Animator of '{kind}' has no state '{shown.Clip}' on layer {layer}", this);
        }

        private Puppet Make(string kind)
        {
            var puppet = new Puppet();
            int index = Array.FindIndex(prefabs, it => it.Names(kind));
            // With the game's own art, something else does the drawing.
            if (index < 0 && !options.FetchArt && kindsWithoutPrefab.Add(kind))
                Debug.LogWarning($"Statecraft: there is no prefab for '{kind}'; list it with none to show nothing", this);
            GameObject prefab = index < 0 ? null : prefabs[index].prefab;
            if (prefab == null) return puppet;
            puppet.Object = Instantiate(prefab, transform);
            puppet.Animator = puppet.Object.GetComponentInChildren<Animator>();
            // The server's clock sets the phase on every frame.
            if (puppet.Animator != null) puppet.Animator.speed = 0;
            return puppet;
        }

        private void RemoveUnseen()
        {
            gone.Clear();
            foreach (KeyValuePair<uint, Puppet> it in puppets)
            {
                if (!it.Value.Seen) gone.Add(it.Key);
                it.Value.Seen = false;
            }
            foreach (uint id in gone)
            {
                if (puppets[id].Object != null) Destroy(puppets[id].Object);
                puppets.Remove(id);
            }
        }
    }
}
