#version 100
// A segment with round ends, and its glow. Lengths are in pixels; the result is premultiplied.
precision highp float;

// Along and across the segment, from its middle.
varying vec2 uv;
varying vec4 tint;
// Half its length, the reach of its core, one over the reach of its glow, the glow's strength.
varying vec4 shape;

const float WHITE_HEAT = 0.55;

void main() {
    float away = length(vec2(max(abs(uv.x) - shape.x, 0.0), uv.y));
    float core = clamp(shape.y - away, 0.0, 1.0);
    float near = max(1.0 - away * shape.z, 0.0);
    near *= near;
    float glow = shape.w * near * (0.5 + 0.5 * near);
    vec3 colour = mix(tint.rgb, vec3(1.0), WHITE_HEAT * shape.w * core);
    // The core covers what is behind it, and the glow only adds to it.
    gl_FragColor = vec4(colour * mix(glow, 1.0, core), core) * tint.a;
}
