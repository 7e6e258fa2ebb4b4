using System;
using static Wingbeat.Boundary;
using static Wingbeat.Native;

namespace Wingbeat
{
    /// <summary>
    /// A small dense network, as a player. Its settings are its search's, such as "simulations=200".
    /// By default it runs 64 simulations, and with "simulations=0" it plays its likeliest action.
    /// </summary>
    public sealed class Network : IDisposable
    {
        /// <summary>The network in the content of a safetensors file.</summary>
        public Network(byte[] file)
            : this(Get(wb_network_new(file, (UIntPtr)(uint)(file?.Length ?? 0), out NetworkHandle result), result)) { }

        private Network(NetworkHandle handle) { Handle = handle; }

        private NetworkHandle Handle { get; }

        /// <summary>The network in a safetensors file.</summary>
        public static Network Load(string path) =>
            new Network(Get(wb_network_load(Utf8(path), out NetworkHandle result), result));

        /// <summary>An action for the seat to move.</summary>
        public int Step(State state, ulong seed, string settings = "") =>
            Get(wb_network_step(Handle, Utf8(settings), state.Handle, seed, out int result), result);

        /// <summary>Starts the same decision, to be run in slices.</summary>
        public Thinking Think(State state, ulong seed, string settings = "") =>
            new Thinking(Get(wb_network_think(Handle, Utf8(settings), state.Handle, seed, out ThinkingHandle result), result));

        /// <summary>Each seat's value and each action's, as JSON.</summary>
        public string Analyze(State state, ulong seed, string settings = "") =>
            Text((byte[] b, UIntPtr size, out UIntPtr needed) =>
                wb_network_analyze(Handle, Utf8(settings), state.Handle, seed, b, size, out needed), 1 << 16);

        /// <summary>Frees it now, and not when it is collected.</summary>
        public void Dispose() =>
            Handle.Dispose();
    }
}
