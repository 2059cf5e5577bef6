using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Statecraft
{
    public enum Takes { Nothing, Choice, Int, Float, Bool, Text }

    public struct CommandInfo
    {
        public string Name;
        public Takes Takes;
        public string[] Choices;
        /// <summary>Of a number.</summary>
        public double Least, Most;
    }

    public struct Member
    {
        public string Name;
        /// <summary>Its character's id, or 0.</summary>
        public uint Entity;
        public bool Spectator, Away;
    }

    public struct ListedRoom
    {
        public string Name, State;
        public int Players, Seats;
        public bool Locked;
    }

    // The room's machine, commands and members. The calls that give lists make garbage.
    public sealed partial class Client
    {
        public string Map => Open ? text.Name(Native.sc_map(handle)) : "";

        /// <summary>The state of the room's own machine, or null if it has none.</summary>
        public string GetRoomState(int layer = 0) =>
            Open && Native.sc_room_layer(handle, layer, out Native.Layer it) != 0 ? text.Name(it.State) : null;

        /// <summary>One of the room's shared parameters. A cooldown gives the seconds left.</summary>
        public bool TryGetRoomValue(string name, out double value)
        {
            value = 0;
            return Open && Native.sc_room_value(handle, text.Encode(name), out value) != 0;
        }

        /// <summary>A saved parameter, as the server has last confirmed storing it.</summary>
        public bool TryGetSaved(string name, out double value)
        {
            value = 0;
            return Open && Native.sc_saved(handle, text.Encode(name), out value) != 0;
        }

        /// <summary>These two are as GetText, for the room's parameters and for saved ones.</summary>
        public string GetRoomText(string name) => Open ? Marshal.PtrToStringUTF8(Native.sc_room_text(handle, text.Encode(name))) : null;
        public string GetSavedText(string name) => Open ? Marshal.PtrToStringUTF8(Native.sc_saved_text(handle, text.Encode(name))) : null;

        /// <summary>A happening of the type Answer follows, whose Text is empty if it was accepted.</summary>
        public void SendCommand(string name, string argument = null)
        {
            if (Open) Native.sc_send_command(handle, text.Encode(name), Utf8.EncodeOnce(argument));
        }

        public List<CommandInfo> GetCommands()
        {
            var all = new List<CommandInfo>();
            while (Open && Native.sc_command_at(handle, all.Count, out Native.Command it) != 0)
            {
                var choices = new string[it.ChoiceCount];
                for (int i = 0; i < choices.Length; ++i) choices[i] = text.Name(Native.sc_command_choice(handle, all.Count, i));
                all.Add(new CommandInfo { Name = text.Name(it.Name), Takes = (Takes)it.Takes, Choices = choices, Least = it.Least, Most = it.Most });
            }
            return all;
        }

        public List<Member> GetRoster()
        {
            var all = new List<Member>();
            while (Open && Native.sc_member_at(handle, all.Count, out Native.Member it) != 0)
                all.Add(new Member { Name = text.Decode(it.Name), Entity = it.Entity, Spectator = it.Spectator != 0, Away = it.Away != 0 });
            return all;
        }

        /// <summary>What JoinOptions.ListRooms asked for.</summary>
        public List<ListedRoom> GetRooms()
        {
            var all = new List<ListedRoom>();
            while (Open && Native.sc_listed(handle, all.Count, out Native.ListedRoom it) != 0)
            {
                all.Add(new ListedRoom
                {
                    Name = text.Decode(it.Name), State = text.Decode(it.State), Players = it.Players,
                    Seats = it.Seats, Locked = it.Locked != 0,
                });
            }
            return all;
        }
    }
}
