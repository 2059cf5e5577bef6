// Plays on a real server, through the wrapper and then the component, and prints what it saw.

using System;
using System.Globalization;
using System.Reflection;
using System.Text;
using System.Threading;
using Statecraft;
using UnityEngine;

internal static class Play
{
    private static void Until(Action update, Func<bool> done)
    {
        for (int tries = 0; tries < 6000; ++tries)
        {
            update();
            if (done()) return;
            Thread.Sleep(5);
        }
        throw new TimeoutException();
    }

    private static int OwnIndex(Client client)
    {
        for (int i = 0; i < client.EntityCount; ++i)
            if (client.GetEntity(i).Own) return i;
        return -1;
    }

    private static void Run(Client client)
    {
        client.SetStick(-1, 0);
        client.SetButton("RUN", true);
    }

    private static void ThroughTheWrapper(string address, string folder)
    {
        using (var client = new Client(new JoinOptions { Address = address, Name = "Zoë", Room = "a", StateFolder = folder }))
        {
            // There are no buttons yet, which must not be remembered.
            client.SetButton("RUN", false);
            Until(() => client.Poll(), () => OwnIndex(client) >= 0);
            EntityPose it = client.GetEntity(OwnIndex(client));
            Console.WriteLine($"{client.GetPlayerName(OwnIndex(client))}: {it.Kind} {it.Layer.State} {it.Layer.Clip} {it.Layer.ClipHash} hp {it.Hp} at {it.X},{it.Y}");
            Run(client);
            Until(() => client.Poll(), () => client.GetLayer(OwnIndex(client), 0).State == "run");
            Console.WriteLine(client.GetEntity(OwnIndex(client)).Layer.State);
            client.Say("héllo");
            Happening heard = default(Happening);
            Until(() => client.Poll(), () => client.TryGetHappening(out heard) && heard.Type == HappeningType.Chat);
            Console.WriteLine($"chat {heard.Name} {heard.Text}");
        }
    }

    private static void ThroughTheComponent(string address)
    {
        var room = new StatecraftRoom
        {
            options = new JoinOptions { Address = address },
            prefabs = new[] { new StatecraftRoom.KindPrefab { kind = "player", prefab = new GameObject() } },
        };
        Action<string> send = name => typeof(StatecraftRoom).GetMethod(name, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(room, null);
        send("OnEnable");
        Until(() => send("Update"), () => room.Find(room.Client.Focus) != null);
        GameObject hero = room.Find(room.Client.Focus);
        Animator animator = hero.GetComponentInChildren<Animator>();
        int idle = animator.Playing;
        Run(room.Client);
        Until(() => send("Update"), () => animator.Playing != idle);
        Console.WriteLine($"animator {animator.Playing} turned {hero.transform.localRotation.eulerAngles.y}");
        send("OnDisable");
    }

    private static void ThroughALobby(string address, string folder)
    {
        using (var host = new Client(new JoinOptions { Address = address, Name = "Ada", MakePrivate = true, StateFolder = folder }))
        using (var other = new Client(new JoinOptions { Address = address, Name = "Bob", Room = "open", StateFolder = folder }))
        {
            Until(() => { host.Poll(); other.Poll(); }, () => host.GetRoomState() != null && host.GetRoster().Count == 1 && other.GetRoomState() != null);
            CommandInfo choose = host.GetCommands()[0];
            Console.WriteLine($"{host.Map} {host.GetRoomState()} {host.GetRoster()[0].Name} {host.Invite.Length} {choose.Name} {choose.Takes} {choose.Choices[1]}");
            host.SendCommand("restart");
            Happening heard = default(Happening);
            Until(() => host.Poll(), () => host.TryGetHappening(out heard) && heard.Type == HappeningType.Answer);
            Console.WriteLine($"{heard.Name}: {heard.Text}");
            host.SendCommand("ready");
            Until(() => host.Poll(), () => host.TryGetHappening(out heard) && heard.Type == HappeningType.Announcement);
            Until(() => host.Poll(), () => host.TryGetRoomValue("wave", out double wave) && wave == 1);
            Console.WriteLine(heard.Text);
            using (var browser = new Client(new JoinOptions { Address = address, ListRooms = true, StateFolder = folder }))
            {
                Until(() => { }, () => browser.Poll() == Status.Left);
                foreach (ListedRoom room in browser.GetRooms()) Console.WriteLine($"{room.Name} {room.Players}/{room.Seats} {room.State}");
            }
        }
    }

    private static void Main(string[] arguments)
    {
        Console.OutputEncoding = new UTF8Encoding(false);
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        Application.persistentDataPath = arguments[1];
        ThroughTheWrapper(arguments[0], arguments[1]);
        ThroughTheComponent(arguments[0]);
        ThroughALobby(arguments[2], arguments[1]);
    }
}
