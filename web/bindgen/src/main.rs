//! `wingbeat-bindgen MODULE FOLDER` writes `core.js`, its types and `core_bg.wasm` there.
//!
//! It is the one library call behind the `wasm-bindgen` command, which takes far longer to build.

use std::fs;
use std::path::Path;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: wingbeat-bindgen MODULE FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("core").web(true)?.typescript(true);
    bindgen.remove_name_section(true).remove_producers_section(true).generate(folder)?;
    // Only loading the module needs a browser's types, so the classes get a file of their own.
    let folder = Path::new(folder);
    let types = fs::read_to_string(folder.join("core.d.ts"))?;
    let (classes, loading) = types.split_at(types.find("export type InitInput").ok_or("no init")?);
    let disposable = r#"/// <reference lib="esnext.disposable" />"#;
    fs::write(folder.join("classes.d.ts"), format!("{disposable}\n{classes}"))?;
    Ok(fs::write(folder.join("core.d.ts"), format!("export * from \"./classes.js\";\n{loading}"))?)
}
