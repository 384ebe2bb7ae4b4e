use rozen::msgs::*;
use rozen::{ErrorKind, Message, cdr};
use serde_json::Value;

/// What rclcpp sent of that type, with its padding zeroed.
fn captures<T: Message>() -> Vec<Vec<u8>> {
    let rows = include_str!("../../../tests/vectors/messages.jsonl").lines();
    let rows = rows.filter(|line| line.starts_with(&format!(r#"{{"type":"{}""#, T::NAME)));
    rows.map(|line| {
        let row: Value = serde_json::from_str(line).unwrap();
        let digits = row["payload"].as_str().unwrap();
        let byte = |at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap();
        let mut payload: Vec<u8> = (0..digits.len()).step_by(2).map(byte).collect();
        let padding: Vec<(usize, usize)> = serde_json::from_value(row["padding"].clone()).unwrap();
        padding
            .iter()
            .for_each(|&(start, size)| payload[start..][..size].fill(0));
        payload
    })
    .collect()
}

fn check<T: Message>() -> usize {
    let (mut message, mut random) = (T::default(), 1usize);
    let mut below = |limit| {
        random = random
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (random >> 33) % limit
    };
    for payload in captures::<T>() {
        for size in [payload.len(), 1, 7] {
            cdr::decode_pieces(&payload.chunks(size).collect::<Vec<_>>(), &mut message).unwrap();
            assert_eq!(cdr::to_vec(&message).unwrap(), payload, "{}", T::NAME);
        }
        for size in 0..(payload.len() - 3).min(300) {
            assert_eq!(
                cdr::decode(&payload[..size], &mut message)
                    .unwrap_err()
                    .kind(),
                ErrorKind::BadPayload
            );
        }
        for _ in 0..100 {
            let mut damaged = payload.clone();
            damaged[below(payload.len())] = below(256) as u8;
            let pieces: Vec<_> = damaged.chunks(1 + below(payload.len())).collect();
            assert_eq!(
                cdr::decode_pieces(&pieces, &mut message).is_ok(),
                cdr::decode(&damaged, &mut message).is_ok()
            );
        }
    }
    captures::<T>().len()
}

#[test]
fn what_rclcpp_sent_is_read_in_any_pieces_and_written_again() {
    macro_rules! check {
        ($($package:ident: $($name:ident)*;)*) => { 0 $($(+ check::<$package::msg::$name>())*)* };
    }
    let checked = check! {
        action_msgs: GoalStatusArray;
        diagnostic_msgs: DiagnosticArray;
        geometry_msgs: PolygonStamped Pose PoseStamped PoseWithCovarianceStamped Quaternion
        TransformStamped Twist TwistStamped;
        nav_msgs: OccupancyGrid Odometry;
        rcl_interfaces: Log;
        rosgraph_msgs: Clock;
        sensor_msgs: CameraInfo CompressedImage Image Imu JointState LaserScan NavSatFix
        PointCloud2 Range;
        std_msgs: Bool Empty Float32 Float64 Float64MultiArray Header Int32 Int64 String
        UInt8MultiArray;
        test_msgs: Arrays BasicTypes BoundedPlainSequences BoundedSequences Builtins Constants
        Defaults Empty MultiNested Nested Strings UnboundedSequences WStrings;
        tf2_msgs: TFMessage;
        trajectory_msgs: JointTrajectory;
        visualization_msgs: Marker;
    };
    assert_eq!(
        checked,
        include_str!("../../../tests/vectors/messages.jsonl")
            .lines()
            .count()
    );
}

#[test]
fn fields_get_their_own_values() {
    let mut stamped = geometry_msgs::msg::PoseStamped::default();
    assert_eq!(stamped.pose.orientation.w, 1.0);
    cdr::decode(
        &captures::<geometry_msgs::msg::PoseStamped>()[4],
        &mut stamped,
    )
    .unwrap();
    let (header, pose) = (stamped.header, stamped.pose);
    assert_eq!(
        (header.stamp.nanosec, header.frame_id.as_str()),
        (34, "base_link")
    );
    assert_eq!((pose.position.y, pose.orientation.z), (2.0, 0.6));
}

#[test]
fn big_endian_and_invalid_text() {
    let mut header = std_msgs::msg::Header::default();
    cdr::decode(
        b"\0\0\0\0\0\0\0\x01\0\0\0\x02\0\0\0\x03a\xff\0",
        &mut header,
    )
    .unwrap();
    assert_eq!(
        (
            header.stamp.sec,
            header.stamp.nanosec,
            header.frame_id.as_str()
        ),
        (1, 2, "a\u{fffd}")
    );
}

#[test]
fn a_broken_bound_names_its_field() {
    let long = test_msgs::msg::BoundedSequences {
        bool_values: vec![true; 4],
        ..Default::default()
    };
    let error = cdr::to_vec(&long).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BadValue);
    assert!(error.to_string().contains("bool_values"));
}

#[test]
fn text_of_any_length_is_checked_at_every_place() {
    let mut message = std_msgs::msg::String::default();
    for length in (1..80).rev() {
        let data: String = ('a'..='z').cycle().take(length).collect();
        let payload = cdr::to_vec(&std_msgs::msg::String { data: data.clone() }).unwrap();
        for place in 0..length {
            let mut damaged = payload.clone();
            damaged[8 + place] = 0xff;
            cdr::decode(&damaged, &mut message).unwrap();
            let (before, after) = (&data[..place], &data[place + 1..]);
            assert_eq!(message.data, format!("{before}\u{fffd}{after}"));
        }
        cdr::decode(&payload, &mut message).unwrap();
        assert_eq!(message.data, data);
    }
}
