#pragma once

#include "dialects/common.hpp"
#include "walls/mesh.hpp"
#include "walls/modules/belt.hpp"
#include "walls/modules/free_body.hpp"
#include "walls/modules/liquid_transfer.hpp"
#include "walls/modules/motion.hpp"
#include "walls/modules/servo.hpp"
#include "walls/modules/wear.hpp"

namespace scree {

struct FlowMeterSettings;

/// Makes a mesh the face of a flow meter.
void meter_at_mesh(const Session& session, const Word& id, FlowMeterSettings& settings);

/// What both dialects spell alike: all of a servo but its centre, its top speed, and the axis's
/// form.
std::vector<Keyword> servo_control_keywords();
ServoSettings servo_control_from(Session& session, const Arguments& a);

std::vector<Keyword> liquid_transfer_keywords();
LiquidTransferSettings liquid_transfer_from(const Arguments& a);

std::vector<Keyword> servo_change_keywords();
/// For a program that steers the servo as it runs. The controller keeps its integral.
void move_servo_target(Session& session, const std::string& mesh, double target);
void modify_servo(Session& session, const Word& id, const Arguments& a);

}  // namespace scree
