using System;
using System.Linq;
using System.Threading;
using UnityEditor;
using UnityEngine;

namespace Statecraft
{
    /// <summary>Asks a room's server what its game is made of, and gives the room a prefab for each kind that it does not list.</summary>
    public static class PrefabCommand
    {
        private const string Title = "Make Prefabs From Server";

        [MenuItem("CONTEXT/StatecraftRoom/" + Title)]
        public static void Run(MenuCommand command)
        {
            var room = (StatecraftRoom)command.context;
            JoinOptions given = room.options;
            // As a spectator with a key of its own, so that it takes nobody's seat.
            var options = new JoinOptions
            {
                Address = given.Address, ServerKey = given.ServerKey, StateFolder = Application.persistentDataPath,
                Name = "editor", Profile = "editor", Spectate = true, FetchArt = true,
                Password = given.Password ?? Environment.GetEnvironmentVariable("STATECRAFT_PASSWORD"),
                Token = given.Token ?? Environment.GetEnvironmentVariable("STATECRAFT_TOKEN"),
            };
            using (var client = new Client(options))
            {
                if (Join(client, given.Address)) Make(room, client);
            }
        }

        private static bool Join(Client client, string address)
        {
            try
            {
                for (; client.Poll() == Status.Connecting; Thread.Sleep(5))
                    if (EditorUtility.DisplayCancelableProgressBar(Title, "Fetching the game from " + address, 0.5f)) return false;
            }
            finally
            {
                EditorUtility.ClearProgressBar();
            }
            if (client.Status != Status.Playing) Debug.LogError($"Statecraft: {address}: {client.Message}");
            return client.Status == Status.Playing;
        }

        private static void Make(StatecraftRoom room, Client client)
        {
            var maker = new PrefabMaker(client.GetImages());
            StatecraftRoom.KindPrefab[] made = client.GetKinds()
                .Where(kind => !kind.IsRoom && !room.prefabs.Any(it => it.Names(kind.Name)))
                .Select(kind => new StatecraftRoom.KindPrefab { kind = kind.Name, prefab = maker.Make(kind) })
                .ToArray();
            Undo.RecordObject(room, Title);
            room.prefabs = room.prefabs.Concat(made).ToArray();
            PrefabUtility.RecordPrefabInstancePropertyModifications(room);
            AssetDatabase.SaveAssets();
            Debug.Log($"Statecraft: made {made.Length} prefabs in {PrefabMaker.Folder}", room);
        }
    }
}
