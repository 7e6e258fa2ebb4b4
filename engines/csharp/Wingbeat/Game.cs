using System;
using static Wingbeat.Boundary;
using static Wingbeat.Native;

namespace Wingbeat
{
    /// <summary>A game's rules and options. Structured values are JSON, as the manual gives them.</summary>
    public sealed class Game : IDisposable
    {
        internal Game(GameHandle handle) { Handle = handle; }

        internal GameHandle Handle { get; }

        /// <summary>The game "ducks", "seeds" or "flockers", with its options as a JSON object.</summary>
        public Game(string name, string options = "{}")
            : this(Get(wb_game_new(Utf8(name), Utf8(options), out GameHandle result), result)) { }

        /// <summary>The library's version.</summary>
        public static string Version =>
            Read(wb_version());

        /// <summary>Its name.</summary>
        public string Name =>
            Text((byte[] b, UIntPtr size, out UIntPtr needed) => wb_game_name(Handle, b, size, out needed));

        /// <summary>Its options, with defaults filled in.</summary>
        public string Options =>
            Text((byte[] b, UIntPtr size, out UIntPtr needed) => wb_game_options(Handle, b, size, out needed));

        /// <summary>How many seats there are.</summary>
        public int NumPlayers =>
            Get(wb_game_num_players(Handle, out int result), result);

        /// <summary>Every action's id is below this.</summary>
        public int NumDistinctActions =>
            Get(wb_game_num_distinct_actions(Handle, out int result), result);

        /// <summary>Every chance outcome's id is below this.</summary>
        public int MaxChanceOutcomes =>
            Get(wb_game_max_chance_outcomes(Handle, out int result), result);

        /// <summary>The length of an observation.</summary>
        public int ObservationSize =>
            (int)(ulong)Get(wb_game_observation_size(Handle, out UIntPtr result), result);

        /// <summary>The parts of an observation.</summary>
        public string ObservationLayout() =>
            Text((byte[] b, UIntPtr size, out UIntPtr needed) => wb_game_observation_layout(Handle, b, size, out needed));

        /// <summary>Cells with their coordinates, the ground, or the cards by number.</summary>
        public string Components() =>
            Text((byte[] b, UIntPtr size, out UIntPtr needed) => wb_game_components(Handle, b, size, out needed));

        /// <summary>A new game. With explicit chance it stops at chance steps, and the seed is unused.</summary>
        public State NewInitialState(ulong seed, bool explicitChance = false) =>
            new State(Get(wb_state_new(Handle, seed, explicitChance, out StateHandle result), result));

        /// <summary>Plays many games, and gives their totals. Bots is one spec for all seats or one a seat, with
        /// spaces between them. With no threads it takes one a core.</summary>
        public string Simulate(ulong games, string bots = "random", ulong seed = 0, uint threads = 0) =>
            Text((byte[] b, UIntPtr size, out UIntPtr needed) =>
                wb_simulate(Handle, games, Utf8(bots), seed, (UIntPtr)threads, b, size, out needed));

        /// <summary>Frees it now, and not when it is collected.</summary>
        public void Dispose() =>
            Handle.Dispose();
    }
}
