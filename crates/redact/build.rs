//! Compiles `data/lexicon.tsv.gz` into a map of its words, and learns from it how names are spelled.

#[path = "src/prose/grams.rs"]
mod grams;

use std::{error::Error, fs, io::Read, path::PathBuf};

const LEXICON: &str = "data/lexicon.tsv.gz";
const ROUNDS: usize = 3;
const STEP: f32 = 0.02;
/// A prime, so that stepping by it meets every example once, and far from the order of the alphabet.
const STRIDE: usize = 1_000_003;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={LEXICON}");
    let mut text = String::new();
    flate2::read::GzDecoder::new(fs::File::open(LEXICON)?).read_to_string(&mut text)?;
    let (mut map, mut names, mut words) = (fst::MapBuilder::memory(), Vec::new(), Vec::new());
    for line in text.lines() {
        let (word, digits) = line.split_once('\t').ok_or("a line of the lexicon has no tab")?;
        // Two bits for each of: given name, surname, ordinary word, thing.
        let levels = u8::from_str_radix(digits, 4)?;
        map.insert(word, levels.into())?;
        match (levels >> 4, levels & 0b1111) {
            (1.., 0) => names.push(word),
            (0, 1..) => words.push(word),
            _ => {}
        }
    }
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").ok_or("Cargo sets OUT_DIR")?);
    fs::write(folder.join("lexicon.fst"), map.into_inner()?)?;
    Ok(fs::write(folder.join("spelling.weights"), train(&names, &words))?)
}

/// A linear classifier with hinge loss. It only adds and multiplies, so every machine gets the same weights.
fn train(names: &[&str], words: &[&str]) -> Vec<u8> {
    let mut weights = vec![0.0_f32; grams::BUCKETS];
    let mut buckets = Vec::new();
    for round in 1..=ROUNDS {
        for turn in 0..names.len().max(words.len()) {
            for (examples, sign) in [(names, 1.0), (words, -1.0)] {
                buckets.clear();
                grams::each(examples[turn * STRIDE % examples.len()].as_bytes(), |bucket| buckets.push(bucket));
                if sign * buckets.iter().map(|bucket| weights[*bucket]).sum::<f32>() < 1.0 {
                    buckets.iter().for_each(|bucket| weights[*bucket] += sign * STEP / round as f32);
                }
            }
        }
    }
    weights.into_iter().map(|weight| ((weight * grams::UNIT as f32).round() as i8).cast_unsigned()).collect()
}
