// Unity's two ways of reading input, as far as the sample uses them.
using System.Collections.Generic;

namespace UnityEngine
{
    public enum KeyCode
    {
        None = 0, Space = 32, A = 97, D = 100, UpArrow = 273, DownArrow, RightArrow, LeftArrow, LeftShift = 304,
        RightControl, LeftControl, Mouse0 = 323, Mouse1, Mouse2,
    }

    public static class Input
    {
        public static readonly List<int> Held = new List<int>();
        public static Vector3 mousePosition { get; set; }
        public static bool GetKey(KeyCode code) => Held.Contains((int)code);
        public static bool GetKeyDown(KeyCode code) => false;
    }
}

namespace UnityEngine.InputSystem.Controls
{
    public sealed class ButtonControl
    {
        public bool isPressed { get; set; }
        public bool wasPressedThisFrame => false;
    }

    public sealed class Vector2Control
    {
        public Vector2 Value { get; set; }
        public Vector2 ReadValue() => Value;
    }
}

namespace UnityEngine.InputSystem
{
    using Controls;

    public class InputDevice
    {
        private readonly Dictionary<string, ButtonControl> controls = new Dictionary<string, ButtonControl>(System.StringComparer.OrdinalIgnoreCase);
        public ButtonControl this[string path] => controls.TryGetValue(path, out ButtonControl it) ? it : controls[path] = new ButtonControl();
        public object TryGetChildControl(string path) => this[path];
    }

    public sealed class Keyboard : InputDevice { public static Keyboard current { get; } = new Keyboard(); }

    public sealed class Mouse : InputDevice
    {
        public static Mouse current { get; } = new Mouse();
        public ButtonControl leftButton => this["leftButton"];
        public Vector2Control position { get; } = new Vector2Control();
        public Vector2Control delta { get; } = new Vector2Control();
    }

    public sealed class Gamepad : InputDevice
    {
        public static Gamepad current { get; } = new Gamepad();
        public Vector2Control leftStick { get; } = new Vector2Control();
        public Vector2Control rightStick { get; } = new Vector2Control();
    }
}
