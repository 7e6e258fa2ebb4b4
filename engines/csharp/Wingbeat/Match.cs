using System;
using static Wingbeat.Boundary;
using static Wingbeat.Native;

namespace Wingbeat
{
    /// <summary>A state with its history. A null seat is a spectator. In a play, moves or a preview, a seat that
    /// is left out is whoever is to move, and in a game with secrets a null one is refused.
    /// Use each from one thread at a time.</summary>
    public sealed class Match : IDisposable
    {
        internal Match(MatchHandle handle) { Handle = handle; }

        internal MatchHandle Handle { get; }

        /// <summary>A new match. With explicit chance it stops at chance steps, and the seed is unused.</summary>
        public Match(Game game, ulong seed, bool explicitChance = false)
            : this(Get(wb_match_new(game.Handle, seed, explicitChance, out MatchHandle result), result)) { }

        /// <summary>A match that starts from a copy of this state.</summary>
        public static Match FromState(State state) =>
            new Match(Get(wb_match_from_state(state.Handle, out MatchHandle result), result));

        /// <summary>Opens a saved match.</summary>
        public static Match FromJson(string json) =>
            new Match(Get(wb_match_from_json(Utf8(json), out MatchHandle result), result));

        /// <summary>Opens a match from a file.</summary>
        public static Match Load(string path) =>
            new Match(Get(wb_match_load(Utf8(path), out MatchHandle result), result));

        /// <summary>A copy, history included.</summary>
        public Match Clone() =>
            new Match(Get(wb_match_clone(Handle, out MatchHandle result), result));

        /// <summary>A copy of the state now.</summary>
        public State GetState() =>
            new State(Get(wb_match_state(Handle, out StateHandle result), result));

        /// <summary>A state in which that waiting seat is to move, with its unknowns and the dice dealt afresh.
        /// This is what to hand a bot.</summary>
        public State Determinize(int seat, ulong seed) =>
            new State(Get(wb_match_determinize(Handle, seat, seed, out StateHandle result), result));

        /// <summary>The seats that may act now.</summary>
        public int[] Waiting() =>
            List((int[] b, UIntPtr size, out UIntPtr needed) => wb_match_waiting(Handle, b, size, out needed));

        /// <summary>The moves that a seat may make now, with their parts.</summary>
        public string Moves(int? seat = LeftOut) =>
            Text((byte[] b, UIntPtr size, out UIntPtr needed) => wb_match_moves(Handle, Actor(seat), b, size, out needed));

        /// <summary>The effects that a move would have.</summary>
        public string Preview(string text, int? seat = LeftOut) =>
            Text((byte[] b, UIntPtr size, out UIntPtr needed) => wb_match_preview(Handle, Utf8(text), Actor(seat), b, size, out needed));

        /// <summary>Plays a move. With a revision, it is refused as stale unless that is the seat's now.</summary>
        public void Play(string text, int? seat = LeftOut, ulong? revision = null) =>
            Check(revision.HasValue
                ? wb_match_play_at(Handle, Utf8(text), Actor(seat), revision.Value)
                : wb_match_play(Handle, Utf8(text), Actor(seat)));

        /// <summary>The same, by the move's id.</summary>
        public void Play(int action, int? seat = LeftOut, ulong? revision = null) =>
            Check(revision.HasValue
                ? wb_match_play_id_at(Handle, action, Actor(seat), revision.Value)
                : wb_match_play_id(Handle, action, Actor(seat)));

        /// <summary>Who sits where, as a JSON list of names and bots' specs, or "null". Saves keep it.</summary>
        public string Players
        {
            get => Text((byte[] b, UIntPtr size, out UIntPtr needed) => wb_match_players(Handle, b, size, out needed));
            set => Check(wb_match_set_players(Handle, Utf8(value)));
        }

        /// <summary>By seat, how many hints were noted.</summary>
        public int[] Hints() =>
            List((int[] b, UIntPtr size, out UIntPtr needed) => wb_match_hints(Handle, b, size, out needed));

        /// <summary>Records that a seat was given this move as a hint, and gives any sentence to show with it.</summary>
        public string NoteHint(string text, int seat) =>
            Text((byte[] b, UIntPtr size, out UIntPtr needed) => wb_match_note_hint(Handle, Utf8(text), seat, b, size, out needed));

        /// <summary>Judges each decision, or only one seat's, on what its seat knew then.</summary>
        public string Review(Bot bot = null, int? seat = null) =>
            Text((byte[] b, UIntPtr size, out UIntPtr needed) =>
                wb_match_review(Handle, Utf8(bot?.Spec ?? ""), Seat(seat), b, size, out needed), 1 << 18);

        /// <summary>Takes back the last play.</summary>
        public void Undo() =>
            Check(wb_match_undo(Handle));

        /// <summary>A number that goes up whenever the seat's pending decision changes.</summary>
        public ulong Revision(int? seat = null) =>
            Get(wb_match_revision(Handle, Seat(seat), out ulong result), result);

        /// <summary>How many undos there have been.</summary>
        public ulong Undos() =>
            Get(wb_match_undos(Handle, out ulong result), result);

        /// <summary>What a seat may know.</summary>
        public string View(int? seat = null) =>
            Text((byte[] b, UIntPtr size, out UIntPtr needed) => wb_match_view(Handle, Seat(seat), b, size, out needed));

        /// <summary>The same as a picture. A narrow one is laid out for a phone.</summary>
        public string ToSvg(int? seat = null, bool narrow = false) =>
            Text((byte[] b, UIntPtr size, out UIntPtr needed) => wb_match_svg(Handle, Seat(seat), narrow, b, size, out needed));

        /// <summary>The steps from an index on, as a seat may know them, and if asked their effects and words.</summary>
        public string Events(int? seat = null, uint since = 0, bool effects = false) =>
            Text((byte[] b, UIntPtr size, out UIntPtr needed) => effects
                ? wb_match_events_with_effects(Handle, Seat(seat), (UIntPtr)since, b, size, out needed)
                : wb_match_events(Handle, Seat(seat), (UIntPtr)since, b, size, out needed));

        /// <summary>A save, secrets and dice included.</summary>
        public string ToJson() =>
            Text((byte[] b, UIntPtr size, out UIntPtr needed) => wb_match_to_json(Handle, b, size, out needed));

        /// <summary>Writes that to a file, whole or not at all.</summary>
        public void Save(string path) =>
            Check(wb_match_save(Handle, Utf8(path)));

        /// <summary>Frees it now, and not when it is collected.</summary>
        public void Dispose() =>
            Handle.Dispose();
    }
}
