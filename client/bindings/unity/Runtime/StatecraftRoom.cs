using System;
using System.Collections.Generic;
using UnityEngine;

namespace Statecraft
{
    /// <summary>
    /// Joins a server, keeps an instance of a prefab for each entity, and poses its Animator. The
    /// controller needs a state named after each clip, on the same layer, and no transitions.
    /// </summary>
    public sealed class StatecraftRoom : MonoBehaviour
    {
        [Serializable]
        public struct KindPrefab
        {
            public string kind;
            public GameObject prefab;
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
        private uint scene;
        private readonly List<uint> gone = new List<uint>();

        /// <summary>The instance that stands for an entity, or null.</summary>
        public GameObject Find(uint id) => puppets.TryGetValue(id, out Puppet it) ? it.Object : null;

        private void OnEnable()
        {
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
                // Just short of 1, where a looping state would wrap.
                if (shown.ClipHash != 0) puppet.Animator.Play(shown.ClipHash, layer, Math.Min(shown.Phase, 0.999f));
            }
        }

        private Puppet Make(string kind)
        {
            var puppet = new Puppet();
            GameObject prefab = Array.Find(prefabs, it => it.kind == kind).prefab;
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
