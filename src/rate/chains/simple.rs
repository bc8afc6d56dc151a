//! Cycles and simple chains: single paths of static links, found breadth first.

use std::ops::ControlFlow::{self, Break, Continue};

use super::chain::{Cause, Chain, Form, Found, Link, Merit};
use super::ids::{Id, Ids};
use super::{Position, Want};
use crate::rate::board::Group;
use crate::rate::scale::{Rating, Technique};
use crate::rate::step::{Pattern, Step};
use crate::rate::units::{Cells, count};

/// Which links a search may use. They rank in this order.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    /// None within a cell.
    X,
    /// From off to on, only those within a cell.
    Y,
    Xy,
}

/// An on node that a search has reached.
#[derive(Clone, Copy)]
struct Visit {
    id: Id,
    /// The off node that gave it, and the group that they share. `None` for the assumption.
    via: Option<(Id, Group)>,
    /// The visit that gave that off node, unless it is the assumption.
    parent: Option<u16>,
    /// The nodes from the assumption to here.
    length: u16,
}

pub(super) fn search(position: &Position<'_>, want: Want) -> Vec<Found> {
    let Position { graph, board, live, closure, .. } = *position;
    let (mut assume_on, mut assume_off, mut on_cycles) = (live, live, live);
    if position.takes_shortcuts {
        if closure.failing.is_empty() {
            return Vec::new();
        }
        let partners = closure.failing.iter().flat_map(|id| graph.partners(id, board).flatten());
        assume_off = partners.map(|(partner, _)| partner).collect();
        assume_on = closure.failing;
        on_cycles = closure.on_cycles(graph, board);
    }
    let mut search = Search {
        position,
        want,
        pass: Pass::X,
        visits: Vec::with_capacity(128),
        bound: Merit::WORST,
        found: Vec::new(),
    };
    for pass in [Pass::X, Pass::Y, Pass::Xy] {
        search.pass = pass;
        if pass != Pass::Y {
            assume_on.iter().for_each(|id| search.refute(id, true));
            assume_off.iter().for_each(|id| search.refute(id, false));
        }
        let starts =
            on_cycles.iter().filter(|&id| pass != Pass::Y || count(board.mask(graph.groups(id)[0].0)) == 2);
        starts.for_each(|id| search.cycles(id, on_cycles));
    }
    search.found
}

struct Search<'a> {
    position: &'a Position<'a>,
    want: Want,
    pass: Pass,
    visits: Vec<Visit>,
    /// Only what is better than this is wanted.
    bound: Merit,
    found: Vec<Found>,
}

impl<'a> Search<'a> {
    /// The first path from an assumption to its opposite.
    fn refute(&mut self, start: Id, is_on: bool) {
        let (technique, base) = match self.pass {
            Pass::X => (Technique::XChain, Rating(66)),
            _ => (Technique::ForcingChain, Rating(70)),
        };
        let goals =
            if is_on { Ids::from_iter([start]) } else { self.partners(start).map(|(id, _)| id).collect() };
        let order = u32::from(start.0) << 16 | if is_on { 0xFFFE } else { 0xFFFF };
        let within = self.position.closure.linked;
        self.walk(start, is_on, within, |search, at| {
            let visit = search.visits[at];
            let merit =
                Merit::new(base, u32::from(visit.length + 2 - u16::from(is_on)), search.pass as u8, order);
            if merit >= search.bound {
                return Break(());
            }
            let Some(goal) = search.rivals_among(visit.id, &goals).next().filter(|_| visit.via.is_some())
            else {
                return Continue(());
            };
            let links = search.links(at, goal, (!is_on).then_some(start));
            search.keep(Found::concluding(technique, merit, Form::Refutation, links));
            Break(())
        });
    }

    /// Every return to an assumption that is on.
    fn cycles(&mut self, start: Id, within: Ids) {
        let (technique, base) = match self.pass {
            Pass::X => (Technique::XCycle, Rating(65)),
            Pass::Y => (Technique::YCycle, Rating(65)),
            Pass::Xy => (Technique::Cycle, Rating(70)),
        };
        let goals: Ids = self.partners(start).map(|(id, _)| id).collect();
        let mut order = u32::from(start.0) << 16;
        self.walk(start, true, within, |search, at| {
            let visit = search.visits[at];
            for goal in search.rivals_among(visit.id, &goals).filter(|_| at > 0) {
                order += 1;
                let merit = Merit::new(base, u32::from(visit.length + 1), search.pass as u8, order);
                if merit >= search.bound {
                    return Break(());
                }
                if let Some(step) = search.cycle(technique, merit, at, goal) {
                    search.keep(Found { merit, step });
                }
            }
            Continue(())
        });
    }

    /// The cycle from the assumption to a visit, and back through `goal`, if it removes anything.
    fn cycle(&self, technique: Technique, merit: Merit, at: usize, goal: Id) -> Option<Step> {
        let Position { graph, live, .. } = *self.position;
        let (mut by_on, mut by_off, mut cells): (Ids, Ids, Cells) = Default::default();
        for visit in self.path(at) {
            let off = visit.via.map_or(goal, |(off, _)| off);
            if off == goal && visit.via.is_some() {
                return None;
            }
            by_on |= *graph.rival_set(visit.id);
            by_off |= *graph.rival_set(off);
            cells |= 1 << graph.candidate(visit.id).at() | 1 << graph.candidate(off).at();
        }
        let victims = (by_on & by_off & live).iter().map(|id| graph.candidate(id));
        Step::removing(
            technique,
            merit.rating,
            victims.filter(|victim| cells >> victim.at() & 1 == 0),
            || {
                let links = self.links(at, goal, Some(self.visits[0].id));
                Pattern::Chain(Chain { form: Form::Cycle, links, complexity: merit.complexity })
            },
        )
    }

    /// Goes breadth first through the off nodes `within` a set, and shows `reached` each new on node.
    #[inline]
    fn walk(
        &mut self,
        start: Id,
        is_on: bool,
        within: Ids,
        mut reached: impl FnMut(&mut Self, usize) -> ControlFlow<()>,
    ) -> Option<()> {
        let (mut open, mut seen_on) = (within, Ids::default());
        let mut expand = |search: &mut Self, seen_on: &mut Ids, off: Id, parent: Option<u16>, length: u16| {
            for (id, group) in search.partners(off) {
                if !seen_on.contains(id) {
                    seen_on.insert(id);
                    search.visits.push(Visit { id, via: Some((off, group)), parent, length });
                    reached(search, search.visits.len() - 1).continue_value()?;
                }
            }
            Some(())
        };
        self.visits.clear();
        if is_on {
            seen_on.insert(start);
            self.visits.push(Visit { id: start, via: None, parent: None, length: 1 });
        } else {
            open.remove(start);
            expand(self, &mut seen_on, start, None, 2)?;
        }
        for at in 0.. {
            let Visit { id, length, .. } = *self.visits.get(usize::from(at))?;
            for off in self.rivals_among(id, &open) {
                open.remove(off);
                expand(self, &mut seen_on, off, Some(at), length + 2)?;
            }
        }
        None
    }

    /// Those that an on node turns off, as far as they are `among` some.
    #[inline]
    fn rivals_among(&self, id: Id, among: &Ids) -> impl Iterator<Item = Id> + use<'a> {
        let graph = self.position.graph;
        let rivals =
            if graph.rival_set(id).meets(among) { graph.rivals(id, self.pass != Pass::X) } else { &[] };
        let mut picked =
            rivals.iter().rev().fold(0u32, |picked, &rival| picked << 1 | u32::from(among.contains(rival)));
        std::iter::from_fn(move || {
            let rival = rivals.get(picked.trailing_zeros() as usize)?;
            picked &= picked - 1;
            Some(*rival)
        })
    }

    /// Those that an off node turns on.
    #[inline]
    fn partners(&self, id: Id) -> impl Iterator<Item = (Id, Group)> + use<'a> {
        let (skipped, taken) = match self.pass {
            Pass::X => (1, 3),
            Pass::Y => (0, 1),
            Pass::Xy => (0, 4),
        };
        self.position.graph.partners(id, self.position.board).skip(skipped).take(taken).flatten()
    }

    /// From a visit back to the first.
    fn path(&self, at: usize) -> impl Iterator<Item = &Visit> {
        std::iter::successors(Some(&self.visits[at]), |visit| Some(&self.visits[usize::from(visit.parent?)]))
    }

    /// The path to a visit, then the off node `goal`, and then perhaps the on node `last`.
    fn links(&self, at: usize, goal: Id, last: Option<Id>) -> Vec<Link> {
        let graph = self.position.graph;
        let link = |id, is_on, cause| Link { candidate: graph.candidate(id), is_on, cause };
        let off_by = |id, visit: &Visit| link(id, false, Cause::Rival(graph.candidate(visit.id)));
        let mut links = Vec::with_capacity(usize::from(self.visits[at].length) + 2);
        let closing = self.partners(goal).find(|&(id, _)| Some(id) == last);
        links.extend(closing.map(|(id, group)| link(id, true, Cause::LastOf(group))));
        links.push(off_by(goal, &self.visits[at]));
        for visit in self.path(at) {
            links.push(link(
                visit.id,
                true,
                visit.via.map_or(Cause::Assumed, |(_, group)| Cause::LastOf(group)),
            ));
            links.extend(visit.via.map(|(off, _)| match visit.parent {
                Some(parent) => off_by(off, &self.visits[usize::from(parent)]),
                None => link(off, false, Cause::Assumed),
            }));
        }
        links.reverse();
        links
    }

    fn keep(&mut self, found: Found) {
        if self.want == Want::Best {
            self.bound = found.merit;
            self.found.clear();
        }
        self.found.push(found);
    }
}
