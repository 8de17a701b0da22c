name: 围棋入门
aliases: [围棋]
description: 从棋盘和气，到死活与胜负。
points:
- name: 棋盘
  aliases: [棋具]
- name: 气
  aliases: [数气]
  prerequisites: [棋盘]
- name: 提子
  aliases: [吃子]
  prerequisites: [气]
- name: 打吃
  aliases: [叫吃]
  prerequisites: [提子]
- name: 连接
  aliases: [粘]
  prerequisites: [气]
- name: 禁入点
  aliases: [禁着点]
  prerequisites: [提子]
- name: 打劫
  aliases: [劫, 劫争]
  prerequisites: [提子, 禁入点]
- name: 双打吃
  aliases: [双打, 双叫吃]
  prerequisites: [打吃, 连接]
- name: 征子
  aliases: [征吃, 扭羊头]
  prerequisites: [打吃]
- name: 眼
  aliases: [眼位]
  prerequisites: [禁入点, 连接]
- name: 死活
  aliases: [做活, 两眼活棋]
  prerequisites: [眼]
- name: 胜负
  aliases: [数子, 终局]
  prerequisites: [死活]
