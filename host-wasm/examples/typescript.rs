//! Prints the TypeScript declarations of the tools, for the npm package's build.

fn main() {
    print!("{}", sharpscope_core::typescript_declarations());
}
