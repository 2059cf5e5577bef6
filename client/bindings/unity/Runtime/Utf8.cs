using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Statecraft
{
    // Converts text to and from the library's, and remembers it, so that the same text makes no garbage again.
    internal sealed class Utf8
    {
        // Players choose some of the text, so there must be a limit.
        private const int MostRemembered = 8192;

        private readonly Dictionary<string, byte[]> encoded = new Dictionary<string, byte[]>();
        // By a hash of the bytes.
        private readonly Dictionary<long, KeyValuePair<byte[], string>> decoded = new Dictionary<long, KeyValuePair<byte[], string>>();
        // The game's own names stay at one address for as long as the scene lasts.
        private readonly Dictionary<long, string> names = new Dictionary<long, string>();

        public static byte[] EncodeOnce(string text) => text == null ? null : Encoding.UTF8.GetBytes(text + "\0");

        public byte[] Encode(string text)
        {
            if (text == null) return null;
            if (encoded.TryGetValue(text, out byte[] bytes)) return bytes;
            if (encoded.Count == MostRemembered) encoded.Clear();
            return encoded[text] = EncodeOnce(text);
        }

        public string Decode(IntPtr text)
        {
            if (text == IntPtr.Zero) return null;
            long hash = 0;
            int length = 0;
            for (byte next; (next = Marshal.ReadByte(text, length)) != 0; ++length) hash = unchecked(hash * 1099511628211 + next);
            if (decoded.TryGetValue(hash, out KeyValuePair<byte[], string> known) && Same(known.Key, text, length)) return known.Value;
            if (decoded.Count == MostRemembered) decoded.Clear();
            var bytes = new byte[length];
            Marshal.Copy(text, bytes, 0, length);
            return (decoded[hash] = new KeyValuePair<byte[], string>(bytes, Encoding.UTF8.GetString(bytes))).Value;
        }

        /// <summary>Quicker, for text that lasts as long as the scene.</summary>
        public string Name(IntPtr text) => names.TryGetValue(text.ToInt64(), out string name) ? name : names[text.ToInt64()] = Decode(text);

        public void ForgetNames() => names.Clear();

        private static bool Same(byte[] bytes, IntPtr text, int length)
        {
            if (bytes.Length != length) return false;
            for (int i = 0; i < length; ++i)
                if (bytes[i] != Marshal.ReadByte(text, i)) return false;
            return true;
        }
    }
}
