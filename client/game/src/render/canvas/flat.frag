#version 100
// Plain colour, for large areas: in software it costs half of what light does. Premultiplied.
precision highp float;

varying vec4 tint;

void main() {
    gl_FragColor = vec4(tint.rgb, 1.0) * tint.a;
}
