#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Collect,
    PayOut,
}
