using System;
using System.Runtime.InteropServices;
using System.Text;
using Microsoft.Win32.SafeHandles;

namespace Wingbeat
{
    /// <summary>A refusal. The call that threw it changed nothing.</summary>
    public sealed class WingbeatException : Exception
    {
        internal WingbeatException(string code, string message) : base(message) { Code = code; }

        /// <summary>A word that never changes, such as "illegal", "not_your_turn" or "stale".</summary>
        public string Code { get; }
    }

    /// <summary>What crosses to the C library and back: failures, strings, seats and buffers.</summary>
    internal static class Boundary
    {
        private const int ShortBuffer = 7, NoSeat = -2, NullSeat = -3;

        /// <summary>The default of a seat whose being left out differs from its being null.</summary>
        internal const int LeftOut = int.MinValue;

        internal delegate int Fill<T>(T[] buffer, UIntPtr capacity, out UIntPtr needed);

        internal static void Check(int status)
        {
            if (status != 0)
            {
                throw new WingbeatException(Read(Native.wb_last_error_code()), Read(Native.wb_last_error()));
            }
        }

        /// <summary>A call's output, given after its status so that it is read after the call.</summary>
        internal static T Get<T>(int status, T result)
        {
            Check(status);
            return result;
        }

        internal static string Read(IntPtr text) => Marshal.PtrToStringUTF8(text);

        internal static byte[] Utf8(string text)
        {
            if (text != null && text.Contains('\0'))
            {
                throw new WingbeatException("bad_utf8", "a text must not hold a NUL character");
            }
            return text == null ? null : Encoding.UTF8.GetBytes(text + "\0");
        }

        /// <summary>A seat's number. A negative one must not pass for no seat, which may act for any.</summary>
        internal static int Seat(int? seat) =>
            seat < 0 ? throw new WingbeatException("bad_option", "seat must not be negative") : seat ?? NoSeat;

        internal static int Actor(int? seat) =>
            seat == LeftOut ? NoSeat : seat == null ? NullSeat : Seat(seat);

        internal static T[] List<T>(Fill<T> fill, int guess = 256)
        {
            var buffer = new T[guess];
            int status;
            UIntPtr needed;
            while ((status = fill(buffer, (UIntPtr)(uint)buffer.Length, out needed)) == ShortBuffer)
            {
                buffer = new T[(ulong)needed];
            }
            Check(status);
            Array.Resize(ref buffer, (int)(ulong)needed);
            return buffer;
        }

        internal static string Text(Fill<byte> fill, int guess = 4096)
        {
            byte[] bytes = List(fill, guess);
            return Encoding.UTF8.GetString(bytes, 0, bytes.Length - 1);
        }
    }

    internal sealed class GameHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public GameHandle() : base(true) { }

        protected override bool ReleaseHandle()
        {
            Native.wb_game_free(handle);
            return true;
        }
    }

    internal sealed class StateHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public StateHandle() : base(true) { }

        protected override bool ReleaseHandle()
        {
            Native.wb_state_free(handle);
            return true;
        }
    }

    internal sealed class MatchHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public MatchHandle() : base(true) { }

        protected override bool ReleaseHandle()
        {
            Native.wb_match_free(handle);
            return true;
        }
    }

    internal sealed class NetworkHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public NetworkHandle() : base(true) { }

        protected override bool ReleaseHandle()
        {
            Native.wb_network_free(handle);
            return true;
        }
    }

    internal sealed class ThinkingHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public ThinkingHandle() : base(true) { }

        protected override bool ReleaseHandle()
        {
            Native.wb_thinking_free(handle);
            return true;
        }
    }
}
