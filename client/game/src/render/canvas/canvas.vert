#version 100
attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
attribute vec4 normal;

uniform vec2 Window;

varying vec2 uv;
varying vec4 tint;
varying vec4 shape;

void main() {
    gl_Position = vec4((position.xy / Window - 0.5) * vec2(2.0, -2.0), 0.0, 1.0);
    uv = texcoord;
    tint = color0 / 255.0;
    shape = normal;
}
