//! The works that the methods and results cite.

/// Each work, after the words that cite it.
const WORKS: [(&str, &str); 7] = [
    (
        "Box (1954)",
        "Box, G. E. P. (1954). Some theorems on quadratic forms applied in the study of analysis of variance problems, I. Effect of inequality of variance in the one-way classification. Annals of Mathematical Statistics, 25(2), 290–302.",
    ),
    (
        "Holm (1979)",
        "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal of Statistics, 6(2), 65–70.",
    ),
    (
        "Harris (2011)",
        "Morgenstern, Y., Murray, R. F., & Harris, L. R. (2011). The human visual system’s assumption that light comes from above is weak. Proceedings of the National Academy of Sciences, 108(30), 12551–12553.",
    ),
    (
        "Satterthwaite (1946)",
        "Satterthwaite, F. E. (1946). An approximate distribution of estimates of variance components. Biometrics Bulletin, 2(6), 110–114.",
    ),
    (
        "Schuirmann, 1987",
        "Schuirmann, D. J. (1987). A comparison of the two one-sided tests procedure and the power approach for assessing the equivalence of average bioavailability. Journal of Pharmacokinetics and Biopharmaceutics, 15(6), 657–680.",
    ),
    (
        "ICC(3,1)",
        "Shrout, P. E., & Fleiss, J. L. (1979). Intraclass correlations: Uses in assessing rater reliability. Psychological Bulletin, 86(2), 420–428.",
    ),
    (
        "Porrill (2009)",
        "Stone, J. V., Kerrigan, I. S., & Porrill, J. (2009). Where is the light? Bayesian perceptual priors for lighting direction. Proceedings of the Royal Society B, 276(1663), 1797–1804.",
    ),
];

/// The full references of what `paragraphs` cite, in alphabetical order.
pub fn references<'a>(paragraphs: impl IntoIterator<Item = &'a str>) -> Vec<&'static str> {
    let text = String::from_iter(paragraphs);
    WORKS.into_iter().filter(|&(words, _)| text.contains(words)).map(|(_, work)| work).collect()
}
