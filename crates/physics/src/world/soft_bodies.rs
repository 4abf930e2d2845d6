//! Adding and removing ropes, cloths and lattices.

use rustc_hash::FxHashSet;

use super::World;
use crate::definition::Validator;
use crate::storage::{Bodies, Links, SoftBodyData};
use crate::{Connection, ConnectionId, Error, Object, ObjectId, Part, SoftBody, SoftBodyId};

/// What a builder and a world have in common.
pub(super) trait Assembler {
    fn parts(&self) -> (&Bodies, &Links);
    fn add_object(&mut self, object: Object) -> Result<ObjectId, Error>;
    fn add_connection(&mut self, connection: Connection) -> Result<ConnectionId, Error>;

    /// Validates a soft body, and adds any parts that it makes. Returns the id that it will have.
    fn assemble(&mut self, mut soft: SoftBody) -> Result<(SoftBodyId, SoftBodyData), Error> {
        let id = SoftBodyId(self.parts().1.soft_bodies.slots.next_key()?);
        let validator = Validator(Part::SoftBody(id));
        soft.validate(validator)?;
        let (nodes, connections) = match soft.parts.take() {
            Some((nodes, connections)) => {
                validate_parts(&soft, (&nodes, &connections), self.parts(), validator)?;
                (nodes, connections)
            }
            None => {
                let nodes = soft
                    .nodes()
                    .into_iter()
                    .map(|node| self.add_object(node))
                    .collect::<Result<Vec<_>, _>>()?;
                let connections = soft
                    .connections(&nodes)
                    .map(|it| self.add_connection(it))
                    .collect::<Result<_, _>>()?;
                (nodes, connections)
            }
        };
        Ok((
            id,
            SoftBodyData {
                grid: soft.grid,
                nodes,
                connections,
                thickness: soft.thickness,
                ..SoftBodyData::default()
            },
        ))
    }
}

fn validate_parts(
    soft: &SoftBody,
    (nodes, connections): (&[ObjectId], &[ConnectionId]),
    (bodies, links): (&Bodies, &Links),
    validator: Validator,
) -> Result<(), Error> {
    let mut numbers = rustc_hash::FxHashMap::default();
    for (number, &node) in nodes.iter().enumerate() {
        let body = bodies.index(node)?;
        let is_taken =
            links.soft_bodies.place_of(body).is_some() || numbers.insert(body, number).is_some();
        Validator(Part::Object(node)).exclusive(is_taken, "a node", "another node")?;
    }
    let mut pairs = FxHashSet::default();
    for &id in connections {
        let ends = links
            .connections
            .ends(links.connections.index(id)?)
            .map(|end| numbers.get(&end).copied());
        let is_valid = matches!(ends, [Some(a), Some(b)] if soft.grid.direction(a.min(b), a.max(b)).is_some() && pairs.insert((a.min(b), a.max(b))));
        validator.require(
            is_valid,
            "connections",
            "between neighbouring nodes, one for each pair",
            id.index() as f64,
        )?;
    }
    Ok(())
}

impl Assembler for World {
    fn parts(&self) -> (&Bodies, &Links) {
        (&self.solver.bodies, &self.solver.links)
    }

    fn add_object(&mut self, object: Object) -> Result<ObjectId, Error> {
        self.add(object)
    }

    fn add_connection(&mut self, connection: Connection) -> Result<ConnectionId, Error> {
        self.connect(connection)
    }
}

impl World {
    /// Adds a rope, a cloth or a lattice at the current time.
    ///
    /// # Errors
    /// As for [`Builder::add_soft_body`](crate::Builder::add_soft_body), or if the world has stopped.
    pub fn add_soft_body(&mut self, soft_body: SoftBody) -> Result<SoftBodyId, Error> {
        self.check_running()?;
        let (id, data) = self.assemble(soft_body)?;
        self.edit().add_soft_body(data);
        Ok(id)
    }

    /// Removes a soft body, with its nodes and all their connections and joints.
    ///
    /// # Errors
    /// If the soft body is unknown or already removed, or the world has stopped.
    pub fn remove_soft_body(&mut self, soft_body: SoftBodyId) -> Result<(), Error> {
        self.check_running()?;
        let index = self.solver.links.soft_bodies.index(soft_body)?;
        self.edit().remove_soft_body(index);
        Ok(())
    }

    /// The nodes of a soft body, with the last axis varying fastest. One that you have removed keeps
    /// its place.
    ///
    /// # Errors
    /// If the soft body has been removed, or is not from this world.
    pub fn nodes(&self, soft_body: SoftBodyId) -> Result<&[ObjectId], Error> {
        let soft_bodies = &self.solver.links.soft_bodies;
        Ok(&soft_bodies.all[soft_bodies.index(soft_body)?].nodes)
    }

    /// The connections of a soft body. [Cut](Self::cut) them to tear it.
    ///
    /// # Errors
    /// As for [`nodes`](Self::nodes).
    pub fn soft_connections(&self, soft_body: SoftBodyId) -> Result<&[ConnectionId], Error> {
        let soft_bodies = &self.solver.links.soft_bodies;
        Ok(&soft_bodies.all[soft_bodies.index(soft_body)?].connections)
    }
}
