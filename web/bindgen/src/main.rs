//! `wingbeat-bindgen MODULE FOLDER` writes `core.js`, `core.d.ts` and `core_bg.wasm` there.
//!
//! It is the one library call behind the `wasm-bindgen` command, which takes far longer to build.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: wingbeat-bindgen MODULE FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("core").web(true)?.typescript(true);
    Ok(bindgen.remove_name_section(true).remove_producers_section(true).generate(folder)?)
}
