#version 100
// A glyph from the atlas. The result is premultiplied.
precision highp float;

uniform sampler2D Texture;

varying vec2 uv;
varying vec4 tint;

void main() {
    gl_FragColor = vec4(tint.rgb, 1.0) * (tint.a * texture2D(Texture, uv).a);
}
