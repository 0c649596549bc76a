//! Standard errors from the scatter that the residuals really have.
//!
//! The mixed model only chooses weights. Each person enters an estimate through one combination of
//! their values, such as their mean or their slope, and the residuals of that same combination show
//! how it scatters. So nothing assumes sphericity, or that people share a slope.
//!
//! Each group has its own scatter, drawn towards that of all groups when it is small. The degrees
//! of freedom are Satterthwaite's. With equal weights this is least squares for a slope and for
//! tiny groups, the paired t-test for two levels, and Welch's test for two large groups.

use nalgebra::{DMatrix, DVector};

use super::mixed::{Layout, Solution, dot};

/// A group with this many degrees of freedom takes half of its scatter from the others. The share
/// falls steeply: it is nearly all for three people, and nearly none for eight.
const HALF_OWN: f64 = 3.8;
const STEEPNESS: i32 = 7;
/// Someone with less than this share of an estimate's variance has no part in it.
const BYSTANDER: f64 = 1e-10;
/// Residuals with fewer degrees of freedom than this show no scatter.
const LEAST_FREEDOM: f64 = 0.2;

/// How the coefficients of a fitted model vary from one study to the next.
#[derive(Clone, Debug)]
pub struct Scatter {
    pub layout: Layout,
    pub solution: Solution,
    /// Each person's group: their cell of the factors that lie between subjects.
    groups: Vec<usize>,
    /// What the scatter between people must be multiplied by.
    inflation: f64,
    /// Each coefficient's share of each whitened value.
    influence: DMatrix<f64>,
}

/// How far some contrasts are from zero.
#[derive(Clone, Copy, Debug)]
pub struct Ratio {
    /// Fisher's F.
    pub statistic: f64,
    /// Its degrees of freedom.
    pub freedom: [f64; 2],
    /// The second of them, if nobody's scatter or weight differed.
    pub plain_freedom: f64,
    /// The standard error, if there is one contrast.
    pub error: f64,
    /// Whether the contrasts rest mostly on differences within people.
    pub is_within: bool,
}

/// One person's part in some contrasts, which have a variance of 1 each if the model is right.
struct Part {
    group: usize,
    /// Whether it lies more in their own differences than in their mean.
    is_within: bool,
    /// Their share of the variance.
    share: f64,
    /// The square of their residual, and its expectation if the model is right.
    square: f64,
    expected: f64,
    /// How many independent squares that is the mean of.
    squares: f64,
    /// Their precision. The errors of short or weak runs are known only roughly, and must not set
    /// the scale for the runs that matter.
    weight: f64,
}

/// Sums over some parts.
#[derive(Clone, Copy, Default)]
struct Pool {
    share: f64,
    square: f64,
    expected: f64,
    freedom: f64,
}

/// The variance that some parts add, with its uncertainty.
#[derive(Default)]
struct Variance {
    value: f64,
    /// Its square over its degrees of freedom.
    doubt: f64,
    plain_freedom: f64,
    /// Each group's scatter, as a multiple of the model's.
    scales: Vec<f64>,
}

impl Scatter {
    pub fn new(layout: Layout, solution: Solution, groups: Vec<usize>, inflation: f64) -> Self {
        let influence = &solution.design * &solution.covariance;
        Self { layout, solution, groups, inflation, influence }
    }

    /// Tests the columns of `contrasts` together, unless they are void or have no scatter.
    pub fn ratio(&self, contrasts: &DMatrix<f64>) -> Option<Ratio> {
        let covariance = contrasts.tr_mul(&(&self.solution.covariance * contrasts));
        let root = covariance.cholesky()?.unpack();
        let contrasts = root.solve_lower_triangular(&contrasts.transpose())?.transpose();
        let shares = &self.influence * &contrasts;
        let parts = self.parts(&shares, &contrasts);
        let [between, within] = [false, true].map(|is_within| self.variance(&parts, is_within));
        let (mut between, within) = fill_in(between, within, &parts)?;
        between.value *= self.inflation;
        between.doubt *= self.inflation.powi(2);

        let total = between.value + within.value;
        let is_within = within.value > between.value;
        // No sum of squares has fewer than one. Satterthwaite's count can, for two unequal people,
        // because it takes their residuals to be independent.
        let freedom = (total * total / (between.doubt + within.doubt)).max(1.0);
        let (count, sphericity) = match contrasts.ncols() {
            1 => (1.0, 1.0),
            _ => self.box_correction(&shares, if is_within { &within } else { &between }),
        };
        (total > 0.0).then(|| Ratio {
            statistic: contrasts.tr_mul(&self.solution.coefficients).norm_squared() / total,
            freedom: [(count * sphericity).max(1.0), freedom * sphericity],
            plain_freedom: if is_within { within.plain_freedom } else { between.plain_freedom },
            error: root[(0, 0)] * total.sqrt(),
            is_within,
        })
    }

    /// The person whose residual moves the contrasts most, by how many times the others' scatter.
    pub fn most_outlying(&self, contrasts: &DMatrix<f64>) -> Option<(usize, f64)> {
        let shares = &self.influence * contrasts;
        let shares = &shares / shares.norm();
        let parts = (0..self.groups.len()).filter_map(|person| {
            let part = self.part(person, &shares, 1.0)?;
            (part.expected > LEAST_FREEDOM).then_some((person, part))
        });
        let parts = Vec::from_iter(parts);
        let pull = |part: &Part| part.share * part.square / part.expected;
        let (person, most) = parts.iter().max_by(|a, b| pull(&a.1).total_cmp(&pull(&b.1)))?;
        let own = most.square / most.expected;
        let squares = parts.iter().map(|(_, part)| part.square).sum::<f64>() - own;
        let freedom = parts.iter().map(|(_, part)| part.expected).sum::<f64>() - 1.0;
        (freedom > 1.0).then(|| (*person, (own * freedom / squares.max(f64::MIN_POSITIVE)).sqrt()))
    }

    /// Everybody's part. Bystanders have no share, but lend their scatter.
    fn parts(&self, shares: &DMatrix<f64>, contrasts: &DMatrix<f64>) -> Vec<Part> {
        let unweighted = &self.layout.design * (&self.solution.covariance * contrasts);
        let mut parts = Vec::with_capacity(self.groups.len());
        let mut bystanders = Vec::new();
        for (person, own) in self.layout.people.iter().enumerate() {
            let plain = unweighted.rows_range(own.rows.clone()).norm_squared();
            match self.part(person, shares, plain) {
                Some(part) => parts.push(part),
                None => bystanders.push(person),
            }
        }
        let lent = bystanders.into_iter().flat_map(|person| self.lent(person));
        let lent = Vec::from_iter(lent);
        parts.extend(lent);
        parts
    }

    /// `plain` is what the person's share would be if all their values had a precision of 1.
    fn part(&self, person: usize, shares: &DMatrix<f64>, plain: f64) -> Option<Part> {
        let rows = self.layout.people[person].rows.clone();
        let own = shares.rows_range(rows.clone());
        let share = own.norm_squared();
        if share < BYSTANDER {
            return None;
        }
        let roots = &self.solution.roots.as_slice()[rows.clone()];
        let (mut square, mut fitted, mut mean) = (0.0, 0.0, 0.0);
        for column in shares.as_slice().chunks_exact(shares.nrows()) {
            let direction = &column[rows.clone()];
            square += dot(direction, &self.solution.residuals.as_slice()[rows.clone()]).powi(2);
            fitted += self.leverage(rows.start, direction);
            mean += dot(direction, roots).powi(2) / dot(roots, roots);
        }
        let is_single = shares.ncols() == 1;
        Some(Part {
            group: self.groups[person],
            is_within: mean < share / 2.0,
            share,
            square: square / share,
            expected: (1.0 - fitted / share).max(0.0),
            squares: if is_single { 1.0 } else { share * share / own.tr_mul(&own).norm_squared() },
            weight: share / plain.max(f64::MIN_POSITIVE),
        })
    }

    /// A bystander's scatter between people, and within.
    fn lent(&self, person: usize) -> impl Iterator<Item = Part> {
        let own = &self.layout.people[person];
        let (start, count) = (own.rows.start, own.rows.len() as f64);
        let roots = &self.solution.roots.as_slice()[own.rows.clone()];
        let residuals = &self.solution.residuals.as_slice()[own.rows.clone()];
        let weight = dot(roots, roots);
        let mean_square = dot(roots, residuals).powi(2) / weight;
        let mean_fitted = self.leverage(start, roots) / weight;
        let all_fitted: f64 = own.rows.clone().map(|row| self.leverage(row, &[1.0])).sum();
        let part = |is_within, square, fitted: f64, weight| Part {
            group: self.groups[person],
            is_within,
            share: 0.0,
            square,
            expected: (1.0 - fitted).max(0.0),
            squares: 1.0,
            weight,
        };
        let shrinkage = 1.0 + self.solution.components.between * weight;
        let between = (!own.is_free)
            .then(|| part(false, mean_square, mean_fitted, weight / count / shrinkage));
        let within = (count > 1.0).then(|| {
            let square = (dot(residuals, residuals) - mean_square) / (count - 1.0);
            part(true, square, (all_fitted - mean_fitted) / (count - 1.0), weight / count)
        });
        between.into_iter().chain(within)
    }

    /// How much of `direction`, among the rows from `start`, the fit takes up.
    fn leverage(&self, start: usize, direction: &[f64]) -> f64 {
        let height = self.influence.nrows();
        let influences = self.influence.as_slice().chunks_exact(height);
        let columns = self.solution.design.as_slice().chunks_exact(height).zip(influences);
        columns.map(|(a, b)| dot(direction, &a[start..]) * dot(direction, &b[start..])).sum()
    }

    /// What the parts of one kind add, unless their residuals show no scatter.
    fn variance(&self, parts: &[Part], is_within: bool) -> Option<Variance> {
        let parts = || parts.iter().filter(move |part| part.is_within == is_within);
        let mut groups = vec![Pool::default(); self.groups.iter().max()? + 1];
        let mut all = Pool::default();
        for part in parts() {
            groups[part.group].add(part);
            all.add(part);
        }
        if all.freedom < LEAST_FREEDOM {
            return None;
        }
        let borrowed: f64 = groups.iter().map(|pool| pool.share * (1.0 - pool.own_share())).sum();
        let scale = |pool: &Pool| all.scale() + pool.own_share() * (pool.scale() - all.scale());
        let scales = Vec::from_iter(groups.iter().map(scale));
        let value: f64 = groups.iter().zip(&scales).map(|(pool, scale)| pool.share * scale).sum();

        // The value is a weighted sum of the parts' squares, each of which is a multiple of χ².
        let (mut mean, mut doubt, mut plain_freedom) = (0.0, 0.0, 0.0);
        for part in parts() {
            let pool = &groups[part.group];
            let own = pool.share * pool.own_share() / pool.expected.max(f64::MIN_POSITIVE);
            let multiple = part.weight * (own + borrowed / all.expected) * scales[part.group];
            mean += multiple * part.expected;
            doubt += multiple * multiple * part.expected / part.squares;
            plain_freedom += part.expected * part.squares;
        }
        let doubt = if mean > 0.0 { doubt * (value / mean).powi(2) } else { 0.0 };
        Some(Variance { value, doubt, plain_freedom, scales })
    }

    /// Box's two factors for several contrasts. The first is how many they are worth when groups
    /// scatter unequally. The second, ε, is what remains when the scatter is not spherical.
    ///
    /// ε compares how alike two people's residuals are with how alike the model expects them to
    /// be. A person is never compared with themselves, which would make ε too small.
    fn box_correction(&self, shares: &DMatrix<f64>, variance: &Variance) -> (f64, f64) {
        let size = shares.ncols();
        let mut covariance = DMatrix::zeros(size, size);
        let mut groups = vec![[Pairs::new(size), Pairs::new(size)]; variance.scales.len().max(1)];
        for (own, &group) in self.layout.people.iter().zip(&self.groups) {
            let own_shares = shares.rows_range(own.rows.clone());
            let pull: DVector<f64> =
                own_shares.tr_mul(&self.solution.residuals.rows_range(own.rows.clone()));
            let modelled = own_shares.tr_mul(&own_shares);
            covariance += &modelled * *variance.scales.get(group).unwrap_or(&1.0);
            let last = groups.len() - 1;
            let [seen, expected] = &mut groups[group.min(last)];
            seen.add(&(&pull * pull.transpose()));
            expected.add(&modelled);
        }
        let [seen, expected] = [0, 1].map(|kind| {
            let likeness: f64 = groups.iter().map(|pairs| pairs[kind].likeness()).sum();
            likeness / groups.iter().map(|pairs| pairs[kind].size()).sum::<f64>()
        });
        let sphericity = if seen > expected { expected / seen } else { 1.0 };
        (covariance.trace().powi(2) / covariance.norm_squared(), sphericity)
    }
}

/// Where one kind of part shows no scatter, it takes the other's scale.
fn fill_in(
    between: Option<Variance>,
    within: Option<Variance>,
    parts: &[Part],
) -> Option<(Variance, Variance)> {
    let share = |is_within: bool| -> f64 {
        parts.iter().filter(|part| part.is_within == is_within).map(|part| part.share).sum()
    };
    // But an estimate that rests mostly on such parts cannot be tested.
    let stretched = |known: Variance, is_within: bool| {
        let stretch = 1.0 + share(!is_within) / share(is_within);
        let (value, doubt) = (known.value * stretch, known.doubt * stretch * stretch);
        (stretch < 2.0).then_some(Variance { value, doubt, ..known })
    };
    match (between, within) {
        (Some(between), Some(within)) => Some((between, within)),
        (Some(between), None) => Some((stretched(between, false)?, Variance::default())),
        (None, Some(within)) => Some((Variance::default(), stretched(within, true)?)),
        (None, None) => None,
    }
}

impl Pool {
    fn add(&mut self, part: &Part) {
        self.share += part.share;
        self.square += part.weight * part.square;
        self.expected += part.weight * part.expected;
        self.freedom += part.expected;
    }

    /// Its scatter, as a multiple of the model's.
    fn scale(&self) -> f64 {
        if self.expected > 0.0 { self.square / self.expected } else { 0.0 }
    }

    /// How far a group is judged by its own scatter.
    fn own_share(&self) -> f64 {
        1.0 / (1.0 + (HALF_OWN / self.freedom).powi(STEEPNESS))
    }
}

/// Sums over all pairs of different people, each of whom has a symmetric matrix.
#[derive(Clone)]
struct Pairs {
    sum: DMatrix<f64>,
    own_likeness: f64,
    own_size: f64,
}

impl Pairs {
    fn new(size: usize) -> Self {
        Self { sum: DMatrix::zeros(size, size), own_likeness: 0.0, own_size: 0.0 }
    }

    fn add(&mut self, matrix: &DMatrix<f64>) {
        self.sum += matrix;
        self.own_likeness += matrix.norm_squared();
        self.own_size += matrix.trace().powi(2);
    }

    /// Of the trace of the two matrices' product.
    fn likeness(&self) -> f64 {
        self.sum.norm_squared() - self.own_likeness
    }

    /// Of the product of their traces.
    fn size(&self) -> f64 {
        self.sum.trace().powi(2) - self.own_size
    }
}
