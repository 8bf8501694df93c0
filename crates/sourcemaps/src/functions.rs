//! Which named function lies around each place of a source file. A map's own `names` do not tell, and a minifier may
//! have merged the function into its caller.

use std::{collections::HashMap, ops::ControlFlow, time::Instant};

use playhead_model::{limits::MIB, start_of};
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};
use tree_sitter_typescript::{LANGUAGE_TSX, LANGUAGE_TYPESCRIPT};

/// A syntax tree takes some 40 times its text.
const LARGEST_FILE: usize = MIB;
const LONGEST_NAME: usize = 200;
const FUNCTIONS: [&str; 6] = [
    "function_declaration",
    "generator_function_declaration",
    "function_expression",
    "generator_function",
    "arrow_function",
    "method_definition",
];

/// From each line and column on, the number of the function. Columns are in UTF-16, as in a source map.
#[derive(Clone, Default)]
pub(crate) struct Functions(Vec<((u32, u32), Option<u32>)>);

impl Functions {
    /// It is empty for a file that is not JavaScript or TypeScript. `names` numbers the functions of all files.
    pub(crate) fn of(file: &str, text: &str, names: &mut HashMap<String, u32>, deadline: Instant) -> Self {
        let Some(tree) = parse(file, text, deadline) else { return Self::default() };
        let (mut read, mut line, mut column) = (0, 0, 0);
        let at_position = |(byte, function): (usize, Option<u32>)| {
            for character in text.get(read..byte).unwrap_or_default().chars() {
                (line, column) =
                    if character == '\n' { (line + 1, 0) } else { (line, column + character.len_utf16() as u32) };
            }
            read = read.max(byte);
            ((line, column), function)
        };
        Self(edges(&tree, text, names).into_iter().map(at_position).collect())
    }

    pub(crate) fn around(&self, line: u32, column: u32) -> Option<u32> {
        self.0[..self.0.partition_point(|(from, _)| *from <= (line, column))].last()?.1
    }
}

fn parse(file: &str, text: &str, deadline: Instant) -> Option<Tree> {
    let language = match file.rsplit_once('.')?.1 {
        _ if text.len() > LARGEST_FILE => return None,
        "ts" | "mts" | "cts" => LANGUAGE_TYPESCRIPT,
        "tsx" | "js" | "jsx" | "mjs" | "cjs" => LANGUAGE_TSX,
        _ => return None,
    };
    let mut parser = Parser::new();
    parser.set_language(&language.into()).expect("the grammar suits the parser's version");
    let mut in_time =
        |_: &ParseState| if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let options = ParseOptions::new().progress_callback(&mut in_time);
    parser.parse_with_options(&mut |at, _| text.as_bytes().get(at..).unwrap_or_default(), None, Some(options))
}

/// The bytes at which another function begins to be the innermost, in order. It walks without recursion.
fn edges(tree: &Tree, text: &str, names: &mut HashMap<String, u32>) -> Vec<(usize, Option<u32>)> {
    let (mut edges, mut cursor) = (Vec::new(), tree.walk());
    // Each node on the way down, with the function that holds within it.
    let mut path: Vec<(Node<'_>, Option<u32>)> = Vec::new();
    let innermost = |path: &[(Node<'_>, Option<u32>)]| path.last().and_then(|(_, function)| *function);
    loop {
        let node = cursor.node();
        let ancestor = |steps: usize| Some(path.get(path.len().checked_sub(steps)?)?.0);
        let own = name_of(node, [ancestor(1), ancestor(2)], text).map(|name| {
            let next = names.len() as u32;
            *names.entry(start_of(&name, LONGEST_NAME).into()).or_insert(next)
        });
        edges.extend(own.map(|own| (node.start_byte(), Some(own))));
        path.push((node, own.or(innermost(&path))));
        if cursor.goto_first_child() {
            continue;
        }
        loop {
            let Some((left, function)) = path.pop() else { return edges };
            if function != innermost(&path) {
                edges.push((left.end_byte(), innermost(&path)));
            }
            if cursor.goto_next_sibling() {
                break;
            }
            cursor.goto_parent();
        }
    }
}

/// Its own name, or the one that it is assigned to. A method has that of its class before it.
fn name_of(node: Node<'_>, [parent, grandparent]: [Option<Node<'_>>; 2], text: &str) -> Option<String> {
    if !FUNCTIONS.contains(&node.kind()) {
        return None;
    }
    let field = |of: Node<'_>, name| text.get(of.child_by_field_name(name)?.byte_range());
    let name = field(node, "name").or_else(|| match parent?.kind() {
        "variable_declarator" | "public_field_definition" => field(parent?, "name"),
        "pair" => field(parent?, "key"),
        "assignment_expression" => field(parent?, "left"),
        _ => None,
    })?;
    let class = grandparent.filter(|_| parent.is_some_and(|it| it.kind() == "class_body"));
    let name = name.trim_matches(['"', '\'']);
    Some(class.and_then(|class| field(class, "name")).map_or_else(|| name.into(), |class| format!("{class}.{name}")))
}
