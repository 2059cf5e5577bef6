// Plays on a real server, through the wrapper and then as Unity would, and prints what it saw.

using System;
using System.Globalization;
using System.Text;
using System.Threading;
using Statecraft;
using UnityEngine;

internal static partial class Play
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
        using (var client = new Client(new JoinOptions { Address = address, Name = "Zoë", Room = "a", StateFolder = folder, FetchArt = true }))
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
            ExpectNoGarbage("the wrapper", () => ReadEverything(client));
        }
    }

        // Waits for a hundred frames in a row that make no garbage.
    private static void ExpectNoGarbage(string what, Action frame)
    {
        int clean = 0;
        Until(() =>
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            frame();
            clean = GC.GetAllocatedBytesForCurrentThread() == before ? clean + 1 : 0;
        }, () => clean == 100);
        Console.WriteLine(what + " makes no garbage");
    }

    private static void ReadEverything(Client client)
    {
        client.Poll();
        Run(client);
        client.Draw(1280, 720);
        int letters = client.Room.Length + client.Map.Length + client.Message.Length + client.Invite.Length;
        for (int i = 0; i < client.EntityCount; ++i)
        {
            letters += client.GetPlayerName(i).Length + client.GetLayer(i, client.GetEntity(i).LayerCount - 1).State.Length;
            client.TryGetValue(i, "score", out double score);
        }
        DrawnLabel label;
        for (int i = 0; client.TryGetLabel(i, out label); ++i) letters += label.Text.Length;
        while (client.TryGetHappening(out Happening it)) letters += it.Name.Length;
        client.TryGetRoomValue("wave", out double wave);
        client.TryGetSaved("best", out double best);
        if (letters == 0) throw new InvalidOperationException(client.GetRoomState());
    }

    // On a thread that then ends, so that no stack holds it.
    private static void LeakAClient(JoinOptions options)
    {
        var thread = new Thread(() =>
        {
            var client = new Client(options);
            Until(() => { }, () => client.Poll() == Status.Playing);
        });
        thread.Start();
        thread.Join();
        GC.Collect();
        GC.WaitForPendingFinalizers();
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
        string folder = Environment.CurrentDirectory = Application.persistentDataPath = arguments[0];
        if (arguments.Length == 1)
        {
            WithNoLibrary();
            return;
        }
        ThroughTheWrapper(arguments[1], folder);
        for (int i = 0; i < 2; ++i) LeakAClient(new JoinOptions { Address = arguments[1], Name = "leaked", Room = "leaks", StateFolder = folder });
        ThroughMadePrefabs(arguments[1]);
        ThroughTheSample(arguments[1]);
        ThroughTheSampleWithNoArt(arguments[3]);
        ThroughALobby(arguments[2], folder);
    }
}
