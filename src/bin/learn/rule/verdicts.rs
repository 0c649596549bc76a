use leptos::prelude::*;
use max_depth::{Posterior, Priors, Reading, Space};

use super::picture::picture;
use super::scene::Scene;
use crate::widgets::{Lesson, bar, choices, stat, with_terms};

#[derive(Clone, Copy, PartialEq)]
enum Belief {
    Equal,
    ByArea,
    Rare,
}

impl Belief {
    fn priors(self, space: &Space) -> Priors {
        match self {
            Self::Equal => Priors::equal(space),
            Self::ByArea => Priors::by_area(space),
            Self::Rare => Priors::by_depth(space, 0.02).expect("the ratio is above 0"),
        }
    }

    fn explanation(self) -> &'static str {
        match self {
            Self::Equal => {
                "Equal: every interpretation is as common as any other. Then Bayes agrees with \
                 the rule on every image here. That result is *the theorem* of this page."
            }
            Self::ByArea => {
                "By area: each is as common as its share of all images, so special cases are \
                 exactly as rare as accidents. Then all that fit are tied."
            }
            Self::Rare => {
                "Rare: each step down is 50 times rarer. Then an accident can be the better bet."
            }
        }
    }
}

pub fn lesson(scene: Scene) -> Lesson {
    let belief = RwSignal::new(Belief::Equal);
    let posterior = Memo::new(move |_| {
        let space = scene.space.read();
        space.posterior(scene.image.get(), &belief.get().priors(&space), Reading::Cell)
    });
    let bayes = move || {
        let name = |posterior: &Posterior| winner(&scene.space.read(), posterior);
        posterior.read().as_ref().map_or("nothing fits".into(), name)
    };
    let agree = move || bayes() == scene.choice();
    let bars = move || {
        posterior.get().map(|posterior| bars(&scene.space.read(), scene.image.get(), &posterior))
    };
    let comparison = view! {
        <div class="versus" class:apart=move || !agree() aria-live="polite">
            {stat("The rule says", move || scene.choice())}
            <b>{move || if agree() { "=" } else { "≠" }}</b>
            {stat("Bayes says", bayes)}
        </div>
        {bars}
    };
    let beliefs = [("Equal", Belief::Equal), ("By area", Belief::ByArea), ("Rare", Belief::Rare)];
    Lesson {
        id: "verdicts",
        title: "The rule beside Bayes",
        text: &[
            "A careful gambler would ask two things of each interpretation. How common is it? \
             That is its *prior*. How often would it make an image like this? That is its \
             *likelihood*.",
            "*Bayes’ rule* multiplies the two, and bets on the largest. The bars show the result, \
             scaled to add up to 100%: the *posterior*.",
            "The maximum-depth rule does no sums. Does it make the same bet? Try three sets of \
             priors.",
        ],
        pictures: vec![picture(scene), comparison.into_any()],
        controls: vec![
            choices("Priors", &beliefs, move || belief.get(), move |chosen| belief.set(chosen)),
            view! { <p>{move || with_terms(belief.get().explanation())}</p> }.into_any(),
        ],
    }
}

/// The name of the most probable interpretation, if there is just one.
pub fn winner(space: &Space, posterior: &Posterior) -> String {
    posterior.choice().map_or("a tie".into(), |best| space.names()[best].clone())
}

/// The posterior of each interpretation that is consistent with `image`.
pub fn bars(space: &Space, image: usize, posterior: &Posterior) -> Vec<AnyView> {
    let best = posterior.best();
    let ink = |node| if best.contains(&node) { "blue" } else { "grey" };
    let row =
        |&(node, _): &(usize, f64)| bar(&space.names()[node], posterior.masses()[node], ink(node));
    space.sources(image).iter().map(row).collect()
}
