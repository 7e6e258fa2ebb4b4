using System;
using static Wingbeat.Boundary;
using static Wingbeat.Native;

namespace Wingbeat
{
    /// <summary>A game in progress, with no history. Use each from one thread at a time.</summary>
    public sealed class State : IDisposable
    {
        internal State(StateHandle handle) { Handle = handle; }

        internal StateHandle Handle { get; }

        /// <summary>The current player at a chance step, and once the game is over.</summary>
        public const int Chance = -1, Terminal = -4;

        /// <summary>Opens a saved state.</summary>
        public static State FromJson(string json) =>
            new State(Get(wb_state_from_json(Utf8(json), out StateHandle result), result));

        /// <summary>The seat to move, or Chance or Terminal.</summary>
        public int CurrentPlayer =>
            Get(wb_state_current_player(Handle, out int result), result);

        /// <summary>Whether the game is over.</summary>
        public bool IsTerminal =>
            CurrentPlayer == Terminal;

        /// <summary>Whether a turn limit ended it.</summary>
        public bool IsTruncated =>
            Get(wb_state_is_truncated(Handle, out bool result), result);

        /// <summary>Its game, as a new object.</summary>
        public Game GetGame() =>
            new Game(Get(wb_state_game(Handle, out GameHandle result), result));

        /// <summary>A copy; with explicit chance, one without dice.</summary>
        public State Clone(bool explicitChance = false) =>
            new State(Get(wb_state_clone(Handle, explicitChance, out StateHandle result), result));

        /// <summary>The legal ids, ascending.</summary>
        public int[] LegalActions() =>
            List((int[] b, UIntPtr size, out UIntPtr needed) => wb_state_legal_actions(Handle, b, size, out needed));

        /// <summary>By id, 1 if the action is legal.</summary>
        public byte[] LegalActionsMask() =>
            List((byte[] b, UIntPtr size, out UIntPtr needed) => wb_state_legal_actions_mask(Handle, b, size, out needed));

        /// <summary>At a chance step, the probability of each legal outcome.</summary>
        public double[] ChanceProbabilities() =>
            List((double[] b, UIntPtr size, out UIntPtr needed) => wb_state_chance_probabilities(Handle, b, size, out needed));

        /// <summary>Takes a step by its id.</summary>
        public void ApplyAction(int action) =>
            Check(wb_state_apply_action(Handle, action));

        /// <summary>Takes a step by its text.</summary>
        public void ApplyAction(string text) =>
            Check(wb_state_apply_text(Handle, Utf8(text)));

        /// <summary>A legal action's text.</summary>
        public string ActionToString(int action) =>
            Text((byte[] b, UIntPtr size, out UIntPtr needed) => wb_state_action_to_string(Handle, action, b, size, out needed));

        /// <summary>A legal action's id.</summary>
        public int StringToAction(string text) =>
            Get(wb_state_string_to_action(Handle, Utf8(text), out int result), result);

        /// <summary>The seats that have won.</summary>
        public int[] Winners() =>
            List((int[] b, UIntPtr size, out UIntPtr needed) => wb_state_winners(Handle, b, size, out needed));

        /// <summary>Each seat's return.</summary>
        public double[] Returns() =>
            List((double[] b, UIntPtr size, out UIntPtr needed) => wb_state_returns(Handle, b, size, out needed));

        /// <summary>Each seat's score.</summary>
        public int[] Scores() =>
            List((int[] b, UIntPtr size, out UIntPtr needed) => wb_state_scores(Handle, b, size, out needed));

        /// <summary>A hash of the position.</summary>
        public ulong Key() =>
            Get(wb_state_key(Handle, out ulong result), result);

        /// <summary>Whether the game and the position are the same, whatever the dice.</summary>
        public bool SamePosition(State other) =>
            Get(wb_state_equal(Handle, other.Handle, out bool result), result);

        /// <summary>What a seat may know, or a spectator.</summary>
        public string View(int? seat = null) =>
            Text((byte[] b, UIntPtr size, out UIntPtr needed) => wb_state_view(Handle, Seat(seat), b, size, out needed));

        /// <summary>The same as a picture.</summary>
        public string ToSvg(int? seat = null) =>
            Text((byte[] b, UIntPtr size, out UIntPtr needed) => wb_state_svg(Handle, Seat(seat), b, size, out needed));

        /// <summary>A seat's view as a flat array.</summary>
        public byte[] Observation(int seat) =>
            List((byte[] b, UIntPtr size, out UIntPtr needed) => wb_state_observation(Handle, seat, b, size, out needed));

        /// <summary>A state drawn evenly from those that give the seat the same view.</summary>
        public State Determinize(int seat, ulong seed, bool explicitChance = false) =>
            new State(Get(wb_state_determinize(Handle, seat, seed, explicitChance, out StateHandle result), result));

        /// <summary>A save, secrets and dice included.</summary>
        public string ToJson() =>
            Text((byte[] b, UIntPtr size, out UIntPtr needed) => wb_state_to_json(Handle, b, size, out needed));

        /// <summary>Frees it now, and not when it is collected.</summary>
        public void Dispose() =>
            Handle.Dispose();
    }
}
