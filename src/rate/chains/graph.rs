//! A board's candidates, numbered, and which of them exclude each other. It also serves any later board.

use super::ids::{ById, Id, Ids, MOST_CANDIDATES};
use crate::rate::board::{Board, Candidate, GROUPS, Group};
use crate::rate::units::{Mask, bits, first};

pub(super) struct Graph {
    vertices: Vec<Vertex>,
    members: [[Id; 9]; GROUPS],
    /// Each candidate's rivals: the others of its cell, and then its digit in peer order.
    rivals: Vec<Id>,
    rival_sets: Box<ById<Ids>>,
}

struct Vertex {
    candidate: Candidate,
    groups: [(Group, Mask); 4],
    /// Where its rivals start, where those in other cells start, and where they end.
    rivals: [u16; 3],
}

impl Graph {
    /// `None` if the board has more than [`MOST_CANDIDATES`].
    pub fn new(board: &Board) -> Option<Graph> {
        let vertex = |candidate: Candidate| Vertex { candidate, groups: candidate.groups(), rivals: [0; 3] };
        let mut vertices: Vec<Vertex> = board.candidates(0..81, !0).map(vertex).collect();
        if vertices.len() > MOST_CANDIDATES {
            return None;
        }
        let mut members = [[Id::default(); 9]; GROUPS];
        for (vertex, id) in vertices.iter().zip(0..) {
            vertex.groups.iter().for_each(|&(group, bit)| members[group.index()][first(bit)] = Id(id));
        }
        let (mut rivals, mut rival_sets) =
            (Vec::with_capacity(12 * vertices.len()), Box::<ById<Ids>>::default());
        for (vertex, id) in vertices.iter_mut().zip(0..) {
            let [cell, in_box, row, column] = vertex.groups;
            let beyond_box = |(line, _): (Group, Mask)| match (line.unit(), in_box.0.unit()) {
                (Some(unit), Some(own_box)) => (line, unit.overlap(own_box)),
                _ => unreachable!("only the first group is a cell's"),
            };
            let start = rivals.len();
            for (group, skipped) in [cell, in_box, beyond_box(row), beyond_box(column)] {
                rivals.extend(bits(board.mask(group) & !skipped).map(|at| members[group.index()][at]));
            }
            let in_cell = bits(board.mask(cell.0) & !cell.1).count();
            vertex.rivals = [start, start + in_cell, rivals.len()].map(|at| at as u16);
            rivals[start..].iter().for_each(|&rival| rival_sets[Id(id)].insert(rival));
        }
        Some(Graph { vertices, members, rivals, rival_sets })
    }

    pub fn len(&self) -> usize {
        self.vertices.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> + use<> {
        (0..self.len() as u16).map(Id)
    }

    /// Those that a board still has.
    pub fn left_on(&self, board: &Board) -> Ids {
        self.ids().filter(|&id| board.has(self.candidate(id))).collect()
    }

    #[inline]
    fn vertex(&self, id: Id) -> &Vertex {
        &self.vertices[usize::from(id.0)]
    }

    #[inline]
    pub fn candidate(&self, id: Id) -> Candidate {
        self.vertex(id).candidate
    }

    #[inline]
    pub fn id(&self, candidate: Candidate) -> Id {
        self.members[candidate.at()][candidate.index()]
    }

    /// Its cell, box, row and column, each with its bit there.
    #[inline]
    pub fn groups(&self, id: Id) -> &[(Group, Mask); 4] {
        &self.vertex(id).groups
    }

    #[inline]
    pub fn member(&self, group: Group, position: usize) -> Id {
        self.members[group.index()][position]
    }

    #[inline]
    pub fn members(&self, group: Group, mask: Mask) -> impl Iterator<Item = Id> + Clone {
        bits(mask).map(move |position| self.member(group, position))
    }

    /// Those that are off if it is on, in the scale's order. Without `cell_links`, only those of its digit.
    #[inline]
    pub fn rivals(&self, id: Id, cell_links: bool) -> &[Id] {
        let bounds = self.vertex(id).rivals.map(usize::from);
        &self.rivals[bounds[usize::from(!cell_links)]..bounds[2]]
    }

    #[inline]
    pub fn rival_set(&self, id: Id) -> &Ids {
        &self.rival_sets[id]
    }

    /// For each of its groups, the one other candidate that the board has there, if there is just one.
    #[inline]
    pub fn partners(&self, id: Id, board: &Board) -> impl Iterator<Item = Option<(Id, Group)>> {
        self.groups(id).iter().map(move |&(group, bit)| {
            let rest = board.mask(group) & !bit;
            rest.is_power_of_two().then(|| (self.member(group, first(rest)), group))
        })
    }
}
