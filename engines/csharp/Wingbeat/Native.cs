using System;
using System.Runtime.InteropServices;

namespace Wingbeat
{
    /// <summary>The functions of wingbeat.h, which documents them.</summary>
    internal static class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "wingbeat";
#endif
        private const CallingConvention C = CallingConvention.Cdecl;

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_bot_step(byte[] spec, StateHandle state, ulong seed, out int result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_bot_analyze(byte[] spec, StateHandle state, ulong seed, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_bot_think(byte[] spec, StateHandle state, ulong seed, out ThinkingHandle result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_thinking_run(ThinkingHandle thinking, double seconds, [MarshalAs(UnmanagedType.U1)] out bool result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_thinking_best(ThinkingHandle thinking, out int result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_network_new(byte[] bytes, UIntPtr size, out NetworkHandle result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_network_load(byte[] path, out NetworkHandle result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_network_step(NetworkHandle network, byte[] settings, StateHandle state, ulong seed, out int result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_network_think(NetworkHandle network, byte[] settings, StateHandle state, ulong seed, out ThinkingHandle result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_network_analyze(NetworkHandle network, byte[] settings, StateHandle state, ulong seed, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern void wb_network_free(IntPtr handle);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_search_step(IntPtr evaluate, IntPtr context, byte[] settings, StateHandle state, ulong seed, out int result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_search_analyze(IntPtr evaluate, IntPtr context, byte[] settings, StateHandle state, ulong seed, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_game_new(byte[] name, byte[] options, out GameHandle result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_game_name(GameHandle game, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_game_options(GameHandle game, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_game_num_players(GameHandle game, out int result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_game_num_distinct_actions(GameHandle game, out int result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_game_max_chance_outcomes(GameHandle game, out int result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_game_observation_size(GameHandle game, out UIntPtr result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_game_observation_layout(GameHandle game, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_game_components(GameHandle game, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_simulate(GameHandle game, ulong games, byte[] bots, ulong seed, UIntPtr threads, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_play_id_at(MatchHandle table, int action, int seat, ulong revision);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_svg(MatchHandle table, int seat, [MarshalAs(UnmanagedType.U1)] bool narrow, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_players(MatchHandle table, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_set_players(MatchHandle table, byte[] players);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_hints(MatchHandle table, [Out] int[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_note_hint(MatchHandle table, byte[] text, int seat, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_review(MatchHandle table, byte[] spec, int seat, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_moves(MatchHandle table, int seat, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_preview(MatchHandle table, byte[] text, int seat, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_events_with_effects(MatchHandle table, int seat, UIntPtr since, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_revision(MatchHandle table, int seat, out ulong result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_undos(MatchHandle table, out ulong result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_play_at(MatchHandle table, byte[] text, int seat, ulong revision);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_new(GameHandle game, ulong seed, [MarshalAs(UnmanagedType.U1)] bool explicitChance, out MatchHandle result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_from_state(StateHandle state, out MatchHandle result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_clone(MatchHandle table, out MatchHandle result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_state(MatchHandle table, out StateHandle result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_determinize(MatchHandle table, int seat, ulong seed, out StateHandle result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_waiting(MatchHandle table, [Out] int[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_play(MatchHandle table, byte[] text, int seat);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_play_id(MatchHandle table, int action, int seat);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_undo(MatchHandle table);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_view(MatchHandle table, int seat, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_events(MatchHandle table, int seat, UIntPtr since, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_to_json(MatchHandle table, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_from_json(byte[] json, out MatchHandle result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_save(MatchHandle table, byte[] path);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_match_load(byte[] path, out MatchHandle result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_state_new(GameHandle game, ulong seed, [MarshalAs(UnmanagedType.U1)] bool explicitChance, out StateHandle result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_state_clone(StateHandle state, [MarshalAs(UnmanagedType.U1)] bool explicitChance, out StateHandle result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_state_game(StateHandle state, out GameHandle result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_state_current_player(StateHandle state, out int result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_state_legal_actions(StateHandle state, [Out] int[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_state_legal_actions_mask(StateHandle state, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_state_chance_probabilities(StateHandle state, [Out] double[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_state_apply_action(StateHandle state, int action);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_state_apply_text(StateHandle state, byte[] text);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_state_action_to_string(StateHandle state, int action, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_state_string_to_action(StateHandle state, byte[] text, out int result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_state_is_truncated(StateHandle state, [MarshalAs(UnmanagedType.U1)] out bool result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_state_winners(StateHandle state, [Out] int[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_state_returns(StateHandle state, [Out] double[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_state_scores(StateHandle state, [Out] int[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_state_key(StateHandle state, out ulong result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_state_equal(StateHandle state, StateHandle other, [MarshalAs(UnmanagedType.U1)] out bool result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_state_view(StateHandle state, int seat, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_state_observation(StateHandle state, int seat, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_state_determinize(StateHandle state, int seat, ulong seed, [MarshalAs(UnmanagedType.U1)] bool explicitChance, out StateHandle result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_state_to_json(StateHandle state, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_state_from_json(byte[] json, out StateHandle result);

        [DllImport(Library, CallingConvention = C)]
        internal static extern int wb_state_svg(StateHandle state, int seat, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr needed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern void wb_game_free(IntPtr handle);

        [DllImport(Library, CallingConvention = C)]
        internal static extern void wb_state_free(IntPtr handle);

        [DllImport(Library, CallingConvention = C)]
        internal static extern void wb_match_free(IntPtr handle);

        [DllImport(Library, CallingConvention = C)]
        internal static extern void wb_thinking_free(IntPtr handle);

        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr wb_version();

        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr wb_last_error();

        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr wb_last_error_code();
    }
}
