using System;
using static Wingbeat.Boundary;
using static Wingbeat.Native;

namespace Wingbeat
{
    /// <summary>A player. Its choice depends only on the mover's view and the seed.</summary>
    public sealed class Bot
    {
        /// <summary>The bot with this spec, such as "expert:level=7". It is checked when first used.</summary>
        public Bot(string spec) { Spec = spec; }

        /// <summary>The text that names it.</summary>
        public string Spec { get; }

        /// <summary>An action for the seat to move.</summary>
        public int Step(State state, ulong seed) =>
            Get(wb_bot_step(Utf8(Spec), state.Handle, seed, out int result), result);

        /// <summary>Starts the same decision, to be run in slices.</summary>
        public Thinking Think(State state, ulong seed) =>
            new Thinking(Get(wb_bot_think(Utf8(Spec), state.Handle, seed, out ThinkingHandle result), result));

        /// <summary>Each seat's value and each action's, as JSON.</summary>
        public string Analyze(State state, ulong seed) =>
            Text((byte[] b, UIntPtr size, out UIntPtr needed) =>
                wb_bot_analyze(Utf8(Spec), state.Handle, seed, b, size, out needed), 1 << 16);
    }
}
