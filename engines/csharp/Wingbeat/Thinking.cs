using System;
using static Wingbeat.Boundary;
using static Wingbeat.Native;

namespace Wingbeat
{
    /// <summary>A bot's decision under way. It works only within Run. Dispose of it to cancel it.</summary>
    public sealed class Thinking : IDisposable
    {
        internal Thinking(ThinkingHandle handle) { Handle = handle; }

        internal ThinkingHandle Handle { get; }

        /// <summary>Thinks for about this long. True once the bot's budget is spent.</summary>
        public bool Run(double seconds) =>
            Get(wb_thinking_run(Handle, seconds, out bool result), result);

        /// <summary>The best action so far.</summary>
        public int Best() =>
            Get(wb_thinking_best(Handle, out int result), result);

        /// <summary>Frees it now, and not when it is collected.</summary>
        public void Dispose() =>
            Handle.Dispose();
    }
}
