using System.Collections.Generic;
using UnityEngine;

namespace Statecraft.Samples
{
    /// <summary>Put this on a camera, and press Play: it joins a server, and shows its game from the server's own art.</summary>
    [RequireComponent(typeof(Camera))]
    public sealed class AnyGame : MonoBehaviour
    {
        private const int MostLines = 6;

        public JoinOptions options = new JoinOptions();

        private StatecraftRoom room;
        private SceneDrawer drawer;
        private uint scene;
        private readonly List<string> lines = new List<string>();
        private readonly List<CommandInfo> commands = new List<CommandInfo>();
        private string log = "Connecting...";
        private GUIStyle labelStyle;

        private void OnEnable()
        {
            // It is inactive until it has its options, as a room joins when it is enabled.
            var holder = new GameObject("Statecraft");
            holder.SetActive(false);
            room = holder.AddComponent<StatecraftRoom>();
            room.options = options;
            options.FetchArt = true;
            room.Happened += Note;
            room.Ended += (status, message) => log = message;
#if ENABLE_INPUT_SYSTEM
            holder.AddComponent<InputSystemControls>().room = room;
#else
            holder.AddComponent<InputManagerControls>().room = room;
#endif
            holder.SetActive(true);
        }

        private void OnDisable()
        {
            drawer?.Dispose();
            drawer = null;
            scene = 0;
            if (room != null) Destroy(room.gameObject);
        }

        private void LateUpdate()
        {
            Client client = room.Client;
            if (client.Status != Status.Playing) return;
            if (scene != client.Scene)
            {
                scene = client.Scene;
                drawer?.Dispose();
                drawer = new SceneDrawer(client, GetComponent<Camera>());
                commands.Clear();
                commands.AddRange(client.GetCommands());
                log = string.Join("\n", lines);
            }
            drawer.Draw();
        }

        private void Note(Happening it)
        {
            if (it.Type < HappeningType.Chat || it.Type == HappeningType.Message || it.Text == "") return;
            lines.Add(it.Name == "" ? it.Text : it.Name + ": " + it.Text);
            if (lines.Count > MostLines) lines.RemoveAt(0);
            log = string.Join("\n", lines);
        }

        private void OnGUI()
        {
            // Players' words are text, and never markup.
            labelStyle = labelStyle ?? new GUIStyle(GUI.skin.label) { richText = false };
            Client client = room.Client;
            labelStyle.alignment = TextAnchor.LowerCenter;
            DrawnLabel label;
            for (int i = 0; client.TryGetLabel(i, out label); ++i)
            {
                Vector3 at = GetComponent<Camera>().WorldToScreenPoint(new Vector3(label.X, label.Y, 0));
                GUI.color = Art.ToColor(label.Colour);
                GUI.Label(new Rect(at.x - 150, Screen.height - at.y - 30, 300, 30), label.Text, labelStyle);
            }
            GUI.color = Color.white;
            labelStyle.alignment = TextAnchor.LowerLeft;
            GUI.Label(new Rect(10, Screen.height - 210, Screen.width - 20, 200), client.Reconnecting ? "Reconnecting..." : log, labelStyle);

            int row = 0;
            foreach (CommandInfo command in commands)
            {
                if (command.Takes == Takes.Nothing && GUI.Button(RowAt(row++), command.Name)) client.SendCommand(command.Name);
                foreach (string choice in command.Choices)
                    if (GUI.Button(RowAt(row++), choice)) client.SendCommand(command.Name, choice);
            }
        }

        private static Rect RowAt(int row) => new Rect(10, 10 + 28 * row, 110, 24);
    }
}
