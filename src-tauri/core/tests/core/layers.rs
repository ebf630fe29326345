//! The shape of the source. The compiler keeps the engine apart from the business; these tests hold the rest.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};
use syn::{
    UseTree,
    visit::{self, Visit},
};

/// From the bottom. A module may import from its own layer and from those before it.
const LAYERS: [&str; 11] = [
    "machine", "sheets", "domain", "payments", "rails", "slice", "slices", "views", "office", "server",
    "demo",
];

/// One module naming something in another, both as paths from the root of the core.
struct Import {
    by: Vec<String>,
    of: Vec<String>,
}

#[derive(Default)]
struct Paths(Vec<Vec<String>>);

impl Paths {
    fn add(&mut self, mut path: Vec<String>, tree: &UseTree) {
        match tree {
            UseTree::Group(group) => return group.items.iter().for_each(|tree| self.add(path.clone(), tree)),
            UseTree::Path(step) => {
                return self.add([path, vec![step.ident.to_string()]].concat(), &step.tree);
            }
            UseTree::Name(last) => path.push(last.ident.to_string()),
            UseTree::Rename(last) => path.push(last.ident.to_string()),
            UseTree::Glob(_) => {}
        }
        self.0.push(path);
    }
}

impl<'a> Visit<'a> for Paths {
    fn visit_item_use(&mut self, item: &'a syn::ItemUse) {
        self.add(Vec::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &'a syn::Path) {
        self.0.push(path.segments.iter().map(|step| step.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, module: &'a syn::ItemMod) {
        if module.ident != "tests" {
            visit::visit_item_mod(self, module);
        }
    }
}

/// Each module of a crate with its text.
fn modules(source: &str) -> Vec<(Vec<String>, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(source);
    let files = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let module = |file: &Path| {
        let steps = file.strip_prefix(&root).unwrap().with_extension("");
        steps.iter().map(|step| step.to_str().unwrap().to_owned()).filter(|step| step != "mod").collect()
    };
    files
        .filter(|file| file.extension().is_some_and(|ending| ending == "rs"))
        .map(|file| (module(&file), std::fs::read_to_string(&file).unwrap()))
        .collect()
}

/// Tests may import anything, and anything may ask the registry or, in a test build, the simulation.
fn imports() -> Vec<Import> {
    let is_test = |step: &String| ["scenarios", "tests", "properties"].iter().any(|it| step.ends_with(it));
    let mut imports = Vec::new();
    for (by, text) in modules("src") {
        if ["lib", "registry", "scenario", "simulation"].contains(&by[0].as_str()) || by.iter().any(is_test) {
            continue;
        }
        let mut paths = Paths::default();
        paths.visit_file(&syn::parse_file(&text).unwrap());
        for path in paths.0 {
            let of = match path.iter().take_while(|step| *step == "super").count() {
                0 if path[0] == "crate" => path[1..].to_vec(),
                0 => continue,
                up => [&by[..by.len() - up], &path[up..]].concat(),
            };
            imports.extend(
                of.first()
                    .is_some_and(|it| it != "registry" && it != "simulation")
                    .then(|| Import { by: by.clone(), of }),
            );
        }
    }
    assert!(imports.len() > 1000, "only {} imports were found", imports.len());
    imports
}

fn those_that(is_wrong: impl Fn(&Import) -> bool) -> Vec<String> {
    let in_words = |it: Import| format!("{} imports {}", it.by.join("::"), it.of.join("::"));
    imports().into_iter().filter(is_wrong).map(in_words).collect()
}

#[test]
fn imports_point_down_the_layers() {
    let layer = |path: &[String]| LAYERS.iter().position(|it| *it == path[0]).expect(&path[0]);
    assert_eq!(those_that(|it| layer(&it.of) > layer(&it.by)), [""; 0]);
}

#[test]
fn slices_rails_and_views_import_each_other_in_no_circle() {
    let mut needs: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for Import { by, of } in imports() {
        let are_neighbours = by.len() > 1 && of.len() > 1 && by[0] == of[0] && by[1] != of[1];
        if are_neighbours && ["slices", "rails", "views"].contains(&by[0].as_str()) {
            needs.entry(by[..2].join("::")).or_default().insert(of[..2].join("::"));
        }
    }
    // Taking away whatever needs nothing that is left leaves the circles.
    while let Some(free) = needs.keys().find(|it| needs[*it].iter().all(|other| !needs.contains_key(other))) {
        needs.remove(&free.clone());
    }
    assert_eq!(needs, BTreeMap::new());
}

#[test]
fn the_business_names_no_rail_but_in_the_demo() {
    let is_business = |by: &[String]| {
        ["slice", "slices", "views"].contains(&by[0].as_str()) && by.iter().all(|step| step != "demo")
    };
    assert_eq!(those_that(|it| it.of[0] == "rails" && is_business(&it.by)), [""; 0]);
}

#[test]
fn the_engine_knows_no_insurance() {
    let words = ["policy", "policies", "premium", "insur", "mandate", "refund", "payout", "iban", "stripe"];
    let modules = modules("../engine/src");
    assert!(modules.len() > 20);
    for (module, text) in modules {
        let text = text.to_lowercase();
        assert_eq!(words.iter().find(|word| text.contains(*word)), None, "{}", module.join("::"));
    }
}
