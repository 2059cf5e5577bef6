// The component, the editor's command and the sample, on stand-ins for Unity.
using System;
using System.Linq;
using Statecraft;
using Statecraft.Samples;
using UnityEditor;
using UnityEngine;
using UnityEngine.InputSystem;

internal static partial class Play
{
    private static T Inactive<T>() where T : Component, new()
    {
        var holder = new GameObject();
        holder.SetActive(false);
        holder.AddComponent<Camera>();
        return holder.AddComponent<T>();
    }

    private static string OwnState(Client client) => OwnIndex(client) < 0 ? "" : client.GetEntity(OwnIndex(client)).Layer.State;

    private static void WithNoLibrary()
    {
        StatecraftRoom room = Inactive<StatecraftRoom>();
        room.Ended += (status, message) => Console.WriteLine($"{status}: {message.Split(':')[0]}");
        room.gameObject.SetActive(true);
        for (int frame = 0; frame < 3; ++frame)
        {
            Engine.Frame();
            ReadEverything(room.Client);
        }
        room.gameObject.SetActive(false);
    }

    private static void ThroughMadePrefabs(string address)
    {
        StatecraftRoom room = Inactive<StatecraftRoom>();
        room.options.Address = address;
        room.gameObject.AddComponent<InputManagerControls>().room = room;
        PrefabCommand.Run(new MenuCommand { context = room });
        int count = room.prefabs.Length;
        // The kinds that it lists already are left alone.
        PrefabCommand.Run(new MenuCommand { context = room });
        var coin = (Sprite)AssetDatabase.Added.First(it => it is Sprite && it.name == "Taken 0");
        Console.WriteLine($"prefabs {count} then {room.prefabs.Length}, {coin.pixelsPerUnit} pixels to a unit");

        room.prefabs = room.prefabs.Where(it => it.kind != "coin").ToArray();
        room.prefabs.First(it => it.kind == "player").prefab.GetComponentInChildren<Animator>().runtimeAnimatorController.States[0].Remove("Idle");
        room.gameObject.SetActive(true);
        Until(Engine.Frame, () => OwnState(room.Client) == "idle" && Debug.Complaints.Count == 2);
        GameObject hero = room.Find(room.Client.Focus);
        Input.Held.AddRange(new[] { (int)KeyCode.A, (int)KeyCode.LeftShift });
        Until(Engine.Frame, () => hero.GetComponentInChildren<Animator>().Playing[0] == Animator.StringToHash("Run"));
        Console.WriteLine($"it runs, turned {hero.transform.localRotation.eulerAngles.y}, in the background: {Application.runInBackground}");
        ExpectNoGarbage("the component", Engine.Frame);
        foreach (string complaint in Debug.Complaints.OrderBy(it => it, StringComparer.Ordinal)) Console.WriteLine(complaint);
        UnityEngine.Object.Destroy(room.gameObject);
    }

    private static AnyGame StartSample(string address)
    {
        AnyGame game = Inactive<AnyGame>();
        game.options = new JoinOptions { Address = address, Name = "민지", Room = "sample" };
        game.gameObject.SetActive(true);
        return game;
    }

    private static void ThroughTheSample(string address)
    {
        Debug.Complaints.Clear();
        AnyGame game = StartSample(address);
        Client client = Engine.All<StatecraftRoom>().Single().Client;
        Until(Engine.Frame, () => OwnState(client) == "idle");
        Engine.Message(game, "OnGUI")();
        bool drawn = Engine.All<SpriteRenderer>().Count(it => it.enabled && it.sprite.rect.width == 16) > 100;
        Console.WriteLine($"tiles: {drawn}, {2 * game.GetComponent<Camera>().orthographicSize} m high, {GUI.Labels[0]}, {Debug.Complaints.Count} complaints");
        Keyboard.current["leftArrow"].isPressed = Gamepad.current["leftShoulder"].isPressed = true;
        Until(Engine.Frame, () => OwnState(client) == "run");
        Keyboard.current["leftArrow"].isPressed = false;
        Until(Engine.Frame, () => OwnState(client) == "idle");
        Gamepad.current.leftStick.Value = new Vector2(-1, 0);
        Until(Engine.Frame, () => OwnState(client) == "run");
        Mouse.current.leftButton.isPressed = true;
        Until(Engine.Frame, () => OwnState(client) == "attack");
        UnityEngine.Object.Destroy(game.gameObject);
        Console.WriteLine($"it leaves {Engine.All<SpriteRenderer>().Count()} sprites");
    }

    private static void ThroughTheSampleWithNoArt(string address)
    {
        AnyGame game = StartSample(address);
        Until(Engine.Frame, () => Engine.All<SpriteRenderer>().Any());
        Console.WriteLine($"ground of {Engine.All<MeshFilter>().Single().sharedMesh.Triangles} triangles");
        UnityEngine.Object.Destroy(game.gameObject);
    }
}
