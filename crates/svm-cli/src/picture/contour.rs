//! The outline of where a function reaches a level, by marching squares.

use std::collections::BTreeMap;

use super::{AREA, Pixel};

/// Nodes in rows over the plotting area. Two further rings lie outside it, so that an outline
/// closes out of sight.
pub struct Grid {
    step: f64,
    width: usize,
    height: usize,
}

/// Neighbouring nodes, one inside the outline and one outside.
type Crossing = (usize, usize);

impl Grid {
    /// Nodes that are `step` pixels apart.
    pub fn new(step: f64) -> Self {
        let [width, height] = AREA.map(|pixels| (pixels / step).ceil() as usize + 5);
        Self { step, width, height }
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = Pixel> {
        (0..self.width * self.height).map(|node| self.pixel(node))
    }

    fn pixel(&self, node: usize) -> Pixel {
        [node % self.width, node / self.width].map(|at| (at as f64 - 2.0) * self.step)
    }

    fn is_rim(&self, node: usize) -> bool {
        let (column, row) = (node % self.width, node / self.width);
        column == 0 || row == 0 || column == self.width - 1 || row == self.height - 1
    }

    /// For each node, the steps to the rim or to the edge of its own `region`.
    pub(super) fn depths(&self, region: impl Fn(usize) -> usize) -> Vec<usize> {
        let nodes = 0..self.width * self.height;
        let mut depths = vec![0; nodes.len()];
        let inner = nodes.filter(|&node| !self.is_rim(node));
        inner.clone().for_each(|node| depths[node] = self.width);
        for node in inner.clone().chain(inner.rev()) {
            let neighbours = [node - 1, node + 1, node - self.width, node + self.width];
            let through = |next| if region(next) == region(node) { depths[next] + 1 } else { 1 };
            depths[node] = neighbours.map(through).into_iter().fold(depths[node], usize::min);
        }
        depths
    }

    /// Closed rings round the nodes whose `height` is above 0, to be filled by the even-odd rule.
    pub(super) fn outline(&self, height: impl Fn(usize) -> f64) -> Vec<Vec<Pixel>> {
        let nodes = 0..self.width * self.height;
        let inside: Vec<bool> = nodes.map(|at| height(at) > 0.0 && !self.is_rim(at)).collect();
        let place = |(inner, outer): Crossing| {
            let drop = height(inner) - height(outer);
            let share = if self.is_rim(outer) { 0.5 } else { height(inner) / drop };
            let (from, to) = (self.pixel(inner), self.pixel(outer));
            [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]))
        };
        let (mut links, mut rings) = (self.links(&inside), Vec::new());
        while let Some((&first, _)) = links.first_key_value() {
            let ring = std::iter::successors(links.remove(&first), |last| links.remove(last));
            rings.push(corners(&ring.map(place).collect::<Vec<_>>()));
        }
        rings
    }

    /// For each crossing where the outline enters a square of nodes, the one where it leaves.
    fn links(&self, inside: &[bool]) -> BTreeMap<Crossing, Crossing> {
        let mut links = BTreeMap::new();
        for node in (0..inside.len() - self.width).filter(|node| (node + 1) % self.width != 0) {
            let clockwise = [node, node + 1, node + 1 + self.width, node + self.width];
            let corner = |turn: usize| clockwise[turn % 4];
            for entry in (0..4).filter(|&turn| !inside[corner(turn)] && inside[corner(turn + 1)]) {
                let run = (entry + 1..).take_while(|&turn| inside[corner(turn)]).count();
                let exit = (corner(entry + run), corner(entry + run + 1));
                links.insert((corner(entry + 1), corner(entry)), exit);
            }
        }
        links
    }
}

/// Leaves out the points where a ring runs straight on.
fn corners(ring: &[Pixel]) -> Vec<Pixel> {
    const UNSEEN: f64 = 0.03;
    let mut kept = vec![ring[0]];
    for (at, &[x, y]) in ring.iter().enumerate().skip(1) {
        let ([x0, y0], [x1, y1]) = (kept[kept.len() - 1], ring[(at + 1) % ring.len()]);
        let twice_area = (x - x0) * (y1 - y0) - (y - y0) * (x1 - x0);
        let turns_back = (x - x0) * (x1 - x) + (y - y0) * (y1 - y) < 0.0;
        if turns_back || twice_area.abs() > UNSEEN * (x1 - x0).hypot(y1 - y0) {
            kept.push([x, y]);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_annulus_has_two_circles_for_its_outline() {
        let grid = Grid::new(4.0);
        let radius = |[x, y]: Pixel| (x - 300.0).hypot(y - 250.0);
        let rings = grid.outline(|node| 50.0 - (radius(grid.pixel(node)) - 151.0).abs());
        assert_eq!(rings.len(), 2);
        for (ring, expected) in rings.iter().zip([201.0, 101.0]) {
            let middles = ring.iter().zip(ring.iter().cycle().skip(1));
            for (a, b) in middles {
                let middle = [0, 1].map(|axis| a[axis].midpoint(b[axis]));
                assert!((radius(middle) - expected).abs() < 0.3, "{a:?} to {b:?}");
            }
        }
    }
}
