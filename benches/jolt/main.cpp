// Simulates a rigid-body workload or the cloth in Jolt, and writes the frames for `judge`.
// Usage: jolt WORKLOAD [SETTING=VALUE]... < SCENE. A setting that is left out has Jolt's default.
// Each `impl Judged` in benches/src/workloads gives the format of a scene and of its frames.

// Jolt requires this header before its others.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>
#include <Jolt/RegisterTypes.h>

#include <cstdio>
#include <ctime>
#include <functional>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

using namespace JPH;

namespace {

constexpr ObjectLayer FIXED = 0, MOVING = 1;
constexpr uint LAYER_COUNT = 2;
constexpr uint MAX_BODIES = 4096, MAX_PAIRS = 32768, MAX_CONTACTS = 16384;
constexpr uint SCRATCH_BYTES = 64 << 20;

struct Settings {
    // The number of collision steps in a frame.
    int steps = 1;
    // Jolt rounds the edges of a box by this radius, which lets the true corners overlap.
    float rounding = cDefaultConvexRadius;
    PhysicsSettings physics;
    // Jolt calls a soft body's substeps "iterations".
    uint substeps = SoftBodyCreationSettings().mNumIterations;
    // The compliance of the cloth's diagonals, in m/N. Without one, it has no diagonals.
    std::optional<float> shear;
    // The gap that the cloth's nodes keep from other shapes.
    float radius = 0;
};

// Appends the state of the scene to a frame.
using StateWriter = std::function<void(std::vector<double> &)>;

struct MovingBody {
    BodyID id;
    // The rotation from the axes of Jolt's shape to those of the scene's shape.
    Quat shape_rotation;
};

[[noreturn]] void fail(const std::string &message) {
    std::cerr << message << '\n';
    std::exit(1);
}

template <class T> T read() {
    T value;
    if (!(std::cin >> value)) fail("the scene is incomplete");
    return value;
}

Vec3 read_vector() { return Vec3{read<float>(), read<float>(), read<float>()}; }

Settings parse_settings(const std::vector<std::string> &args) {
    Settings settings;
    for (const std::string &arg : args) {
        const size_t equals = arg.find('=');
        if (equals == std::string::npos) fail("a setting is NAME=VALUE");
        const std::string name = arg.substr(0, equals);
        const float value = std::stof(arg.substr(equals + 1));
        if (name == "steps") settings.steps = int(value);
        else if (name == "iterations") settings.physics.mNumVelocitySteps = uint(value);
        else if (name == "corrections") settings.physics.mNumPositionSteps = uint(value);
        else if (name == "baumgarte") settings.physics.mBaumgarte = value;
        else if (name == "slop") settings.physics.mPenetrationSlop = value;
        else if (name == "prediction") settings.physics.mSpeculativeContactDistance = value;
        else if (name == "cache-degrees") {
            // A pair keeps its contact points until it has turned by this angle.
            settings.physics.mBodyPairCacheCosMaxDeltaRotationDiv2 = Cos(DegreesToRadians(value) / 2);
        } else if (name == "rounding") settings.rounding = value;
        else if (name == "split-islands") settings.physics.mUseLargeIslandSplitter = value != 0;
        else if (name == "fix-edges") settings.physics.mCheckActiveEdges = value != 0;
        else if (name == "merge") settings.physics.mUseManifoldReduction = value != 0;
        else if (name == "sort") settings.physics.mDeterministicSimulation = value != 0;
        else if (name == "substeps") settings.substeps = uint(value);
        else if (name == "shear") settings.shear = value;
        else if (name == "radius") settings.radius = value;
        else fail("there is no setting `" + name + "`");
    }
    return settings;
}

BodyCreationSettings read_ground(const Settings &settings) {
    if (read<std::string>() == "slab") {
        const Vec3 half = read_vector() / 2;
        return {new BoxShape(half, settings.rounding), RVec3(0, 0, -half.GetZ()),
                Quat::sIdentity(), EMotionType::Static, FIXED};
    }
    VertexList vertices(read<size_t>());
    IndexedTriangleList triangles(read<size_t>());
    for (Float3 &vertex : vertices) read_vector().StoreFloat3(&vertex);
    for (IndexedTriangle &triangle : triangles) {
        triangle = IndexedTriangle{read<uint32>(), read<uint32>(), read<uint32>(), 0};
    }
    return {new MeshShapeSettings(vertices, triangles), RVec3::sZero(), Quat::sIdentity(),
            EMotionType::Static, FIXED};
}

std::pair<Ref<Shape>, Quat> read_shape(const Settings &settings) {
    const std::string kind = read<std::string>();
    if (kind == "cuboid") {
        return {new BoxShape(read_vector() / 2, settings.rounding), Quat::sIdentity()};
    }
    const float radius = read<float>();
    if (kind == "ball") return {new SphereShape(radius), Quat::sIdentity()};
    // Jolt's capsule lies along Y, and the scene's along Z.
    return {new CapsuleShape(read<float>() / 2, radius), Quat::sRotation(Vec3::sAxisX(), JPH_PI / 2)};
}

// Reads the rest of a rigid-body scene into `system`.
StateWriter read_bodies(PhysicsSystem &system, const Settings &settings) {
    const bool may_sleep = read<bool>();
    system.SetGravity(Vec3(0, 0, -read<float>()));
    const float friction = read<float>(), bounce = read<float>();
    const auto add = [&](BodyCreationSettings body, EActivation activation) {
        body.mFriction = friction;
        body.mRestitution = bounce;
        body.mLinearDamping = body.mAngularDamping = 0;
        body.mAllowSleeping = may_sleep;
        const BodyID id = system.GetBodyInterfaceNoLock().CreateAndAddBody(body, activation);
        if (id.IsInvalid()) fail("the scene has too many bodies");
        return id;
    };

    add(read_ground(settings), EActivation::DontActivate);
    std::vector<MovingBody> bodies(read<size_t>());
    for (MovingBody &moving : bodies) {
        const auto [shape, shape_rotation] = read_shape(settings);
        const float mass = read<float>();
        const RVec3 position(read_vector());
        const Quat rotation{read<float>(), read<float>(), read<float>(), read<float>()};
        BodyCreationSettings body(shape, position, (rotation * shape_rotation).Normalized(),
                                  EMotionType::Dynamic, MOVING);
        body.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
        body.mMassPropertiesOverride.mMass = mass;
        moving = {add(body, EActivation::Activate), shape_rotation};
    }
    return [&system, bodies](std::vector<double> &values) {
        for (const MovingBody &body : bodies) {
            RVec3 p;
            Quat q;
            system.GetBodyInterfaceNoLock().GetPositionAndRotation(body.id, p, q);
            q = q * body.shape_rotation.Conjugated();
            values.insert(values.end(),
                          {p.GetX(), p.GetY(), p.GetZ(), q.GetX(), q.GetY(), q.GetZ(), q.GetW()});
        }
    };
}

// A level square of `count` x `count` nodes, centred on the origin, whose edges do not stretch.
Ref<SoftBodySharedSettings> make_grid(uint32 count, float width, std::optional<float> shear) {
    Ref<SoftBodySharedSettings> grid = new SoftBodySharedSettings;
    const auto coordinate = [&](uint32 index) { return width * (float(index) / float(count - 1) - 0.5f); };
    for (uint32 i = 0; i < count; ++i) {
        for (uint32 j = 0; j < count; ++j) {
            const uint32 node = i * count + j;
            grid->mVertices.emplace_back(Float3(coordinate(i), coordinate(j), 0));
            if (i + 1 < count) grid->mEdgeConstraints.emplace_back(node, node + count);
            if (j + 1 < count) grid->mEdgeConstraints.emplace_back(node, node + 1);
            if (i + 1 == count || j + 1 == count) continue;
            if (shear) {
                grid->mEdgeConstraints.emplace_back(node, node + count + 1, *shear);
                grid->mEdgeConstraints.emplace_back(node + 1, node + count, *shear);
            }
            grid->AddFace({node, node + count, node + count + 1});
            grid->AddFace({node, node + count + 1, node + 1});
        }
    }
    grid->CalculateEdgeLengths();
    grid->Optimize();
    return grid;
}

// Reads the rest of the cloth's scene into `system`.
StateWriter read_cloth(PhysicsSystem &system, const Settings &settings) {
    BodyInterface &bodies = system.GetBodyInterfaceNoLock();
    system.SetGravity(Vec3(0, 0, -read<float>()));
    const float friction = read<float>(), ball_radius = read<float>(), ball_height = read<float>();
    const auto add_fixed = [&](const Shape *shape, float height) {
        BodyCreationSettings body(shape, RVec3(0, 0, height), Quat::sIdentity(), EMotionType::Static, FIXED);
        body.mFriction = friction;
        bodies.CreateAndAddBody(body, EActivation::DontActivate);
    };
    add_fixed(new SphereShape(ball_radius), ball_height);
    add_fixed(new BoxShape(Vec3(100, 100, 1)), -1);

    const uint32 count = read<uint32>();
    const float width = read<float>(), height = read<float>();
    const Ref<SoftBodySharedSettings> grid = make_grid(count, width, settings.shear);
    SoftBodyCreationSettings cloth(grid, RVec3(0, 0, height), Quat::sIdentity(), MOVING);
    cloth.mNumIterations = settings.substeps;
    cloth.mVertexRadius = settings.radius;
    cloth.mFriction = friction;
    cloth.mLinearDamping = 0;
    const Body *body = bodies.CreateSoftBody(cloth);
    bodies.AddBody(body->GetID(), EActivation::Activate);
    return [body](std::vector<double> &values) {
        const auto *motion = static_cast<const SoftBodyMotionProperties *>(body->GetMotionProperties());
        for (const SoftBodyVertex &node : motion->GetVertices()) {
            const RVec3 p = body->GetCenterOfMassTransform() * node.mPosition;
            values.insert(values.end(), {p.GetX(), p.GetY(), p.GetZ()});
        }
    };
}

double cpu_seconds() {
    timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return double(time.tv_sec) + 1e-9 * double(time.tv_nsec);
}

} // namespace

int main(int argc, char **argv) {
    if (argc < 2) fail("usage: jolt WORKLOAD [SETTING=VALUE]... < SCENE");
    const Settings settings = parse_settings({argv + 2, argv + argc});
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory;
    RegisterTypes();

    BroadPhaseLayerInterfaceTable trees(LAYER_COUNT, LAYER_COUNT);
    ObjectLayerPairFilterTable pair_filter(LAYER_COUNT);
    for (const ObjectLayer layer : {FIXED, MOVING}) {
        trees.MapObjectToBroadPhaseLayer(layer, BroadPhaseLayer(uint8(layer)));
        pair_filter.EnableCollision(layer, MOVING);
    }
    const ObjectVsBroadPhaseLayerFilterTable tree_filter(trees, LAYER_COUNT, pair_filter, LAYER_COUNT);
    PhysicsSystem system;
    system.Init(MAX_BODIES, 0, MAX_PAIRS, MAX_CONTACTS, trees, tree_filter, pair_filter);
    system.SetPhysicsSettings(settings.physics);

    const float frame_time = 1 / read<float>();
    const int frames = read<int>();
    const auto read_scene = std::string(argv[1]) == "cloth" ? read_cloth : read_bodies;
    const StateWriter write_state = read_scene(system, settings);
    system.OptimizeBroadPhase();
    TempAllocatorImpl scratch(SCRATCH_BYTES);
    JobSystemSingleThreaded jobs(cMaxPhysicsJobs);
    for (int frame = 0; frame < frames; ++frame) {
        const double start = cpu_seconds();
        const EPhysicsUpdateError error = system.Update(frame_time, settings.steps, &scratch, &jobs);
        std::vector<double> values{cpu_seconds() - start};
        if (error != EPhysicsUpdateError::None) fail("the scene has too many contacts");
        write_state(values);
        std::fwrite(values.data(), sizeof(double), values.size(), stdout);
    }
}
